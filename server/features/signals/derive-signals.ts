import type { DetectionSettings, Signal } from '../../contract/signals.js'
import type { Context } from '../../platform/context.js'
import type { Sql } from '../../platform/database/types.js'
import { enqueueLater } from '../../platform/jobs/enqueue.js'
import { readSettings } from '../../platform/settings.js'
import { adoptConversations, PRODUCTION } from '../traces/index.js'
import { detect } from './detect.js'
import { loadTurns } from './load-turns.js'
import { keysToRecall, outliveText } from './outlive-text.js'
import { DETECTION_SETTINGS } from './settings.js'
import { isUnchanged, readStoredSignals, replaceSignals } from './stored-signals.js'
import type { Turn } from './turn.js'

export interface SignalledTrace {
  traceKey: string
  projectId: number
  traceId: string
  environment: string
  occurredAt: number
  signals: Signal[]
  /** Whether they differ from those that were stored. */
  signalsChanged: boolean
  turn: Turn
}

/** The signals of the project's own rules that each turn breaks, by its key. */
export type CheckRules = (sql: Sql, turns: Turn[]) => Promise<Map<string, Signal[]>>

/** Detects afresh on these traces and their neighbours, so that running it again changes nothing. */
export async function deriveSignals(
  { clock, config }: Context,
  sql: Sql,
  changedKeys: string[],
  checkRules: CheckRules,
) {
  const keys = [...new Set(changedKeys)]
  await adoptConversations(sql, keys)
  const circumstances = { now: clock.now().getTime(), abandonGraceMs: config.abandonGraceMs }
  const traces: SignalledTrace[] = []
  const later: { entry: string; at: number }[] = []
  const turns = await loadTurns(sql, keys, 1)
  const stored = await readStoredSignals(sql, turns.flatMap(keysToRecall))
  const broken = await checkRules(sql, turns)
  const settingsByProject = new Map<number, DetectionSettings>()
  for (const turn of turns) {
    const identity = identify(turn)
    if (!identity) continue
    const { projectId } = identity
    const settings =
      settingsByProject.get(projectId) ?? (await readSettings(sql, DETECTION_SETTINGS, projectId))
    settingsByProject.set(projectId, settings)
    const { signals, lookAgainAt } = detect(turn, { ...circumstances, settings })
    signals.push(...(broken.get(turn.key) ?? []))
    const trace = { traceKey: turn.key, ...identity, signals: outliveText(turn, signals, stored) }
    traces.push({ ...trace, turn, signalsChanged: !isUnchanged(trace, stored) })
    if (lookAgainAt) later.push({ entry: turn.key, at: lookAgainAt })
  }
  await replaceSignals(sql, traces, stored)
  await enqueueLater(sql, 'derive', later)
  return traces
}

// Until its trace comes, a turn is known only by its events.
function identify({ trace, events: [first] }: Turn) {
  if (trace) {
    const { projectId, id, environment, occurredAt } = trace
    return { projectId, traceId: id, environment, occurredAt }
  }
  if (!first) return null
  const { projectId, traceId, receivedAt } = first
  return { projectId, traceId, environment: PRODUCTION, occurredAt: receivedAt }
}
