import { setImmediate as nextTick } from 'node:timers/promises'
import { RULE_PREFIX, ruleSettings, type Rule } from '../../../contract/rules.js'
import type { Signal } from '../../../contract/signals.js'
import type { Sql } from '../../../platform/database/types.js'
import type { CheckRules, TurnTrace } from '../../signals/index.js'
import { applyCheck } from '../../datasets/index.js'
import { RULE_SETTINGS } from './settings.js'

/** Matching is linear in the text, so this bounds the time that one answer can take. */
const LONGEST_MATCHED_ANSWER = 50_000

export const checkRules: CheckRules = async (sql, turns) => {
  const traces = turns.flatMap(({ trace }) => trace ?? [])
  const rulesByProject = await readRules(sql, traces)
  const broken = new Map<string, Signal[]>()
  for (const trace of traces) {
    const signals: Signal[] = []
    for (const rule of rulesByProject.get(trace.projectId) ?? []) {
      if ((await outcomeOf(rule, trace)) !== 'broken') continue
      const kind = RULE_PREFIX + rule.name
      signals.push({ kind, verified: trace.verified, evidence: { code: 'rule' } })
    }
    broken.set(trace.key, signals)
  }
  return broken
}

async function readRules(sql: Sql, traces: TurnTrace[]): Promise<Map<number, Rule[]>> {
  if (traces.length === 0) return new Map()
  const { rows } = await sql.query<{ projectId: number; value: unknown }>(
    'SELECT "projectId", value FROM "Setting" WHERE "projectId" = ANY($1::int[]) AND section = $2',
    [[...new Set(traces.map(({ projectId }) => projectId))], RULE_SETTINGS.name],
  )
  return new Map(rows.map(({ projectId, value }) => [projectId, ruleSettings.parse(value).rules]))
}

export async function outcomeOf({ check, segment }: Rule, trace: TurnTrace) {
  const { answer, steps, hasModelStep, verified } = trace
  if (answer === null || !hasModelStep) return 'skipped'
  if (segment && segmentValue(trace, segment.name) !== segment.value) return 'skipped'
  // An empty answer fails a case, but it has not said the phrase.
  if (check.type === 'not_contains' && answer.trim() === '') return 'kept'
  // A page that reports its own trace knows nothing of the tools behind it.
  if (check.type === 'tool_called' && !verified) return 'skipped'
  if (check.type === 'pattern' || check.type === 'json_schema') {
    if (answer.length > LONGEST_MATCHED_ANSWER) return 'skipped'
    await nextTick()
  }
  const toolCalls = steps.flatMap(({ kind, name }) =>
    kind === 'tool' ? { name, arguments: null } : [],
  )
  const { passed } = applyCheck(check, { text: answer, toolCalls })
  if (passed === null) return 'skipped'
  return passed ? 'kept' : 'broken'
}

function segmentValue({ segments, model, details, environment }: TurnTrace, name: string) {
  const implied = Object.entries({ model, promptVersion: details.promptVersion, environment })
  return new Map([...implied, ...Object.entries(segments)]).get(name)
}
