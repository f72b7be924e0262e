import type { ToolCall } from '../../../contract/labels.js'
import type { Sql } from '../../../platform/database/types.js'
import { rowKey } from '../../../platform/database/row-key.js'
import { eventsOfType, readEvents, standingVotes } from '../../events/index.js'
import { IMPORTED } from '../in/entries.js'

/** Each kind of score, with the setting that lets it out. */
export const SCORE_KINDS = {
  vote: 'sendVotes',
  verdict: 'sendLabels',
  category: 'sendLabels',
  correction: 'sendLabels',
  signal: 'sendSignals',
} as const
export type ScoreKind = keyof typeof SCORE_KINDS

export interface StandingScore {
  traceKey: string
  kind: ScoreKind
  /** Which one of its kind on the trace: a voter, a category or a signal. */
  subject: string
  value: string
  comment?: string | null
  verified: boolean
}

/** The voter of a vote that came from a file. */
const FILE_VOTER = 'import'
/** These repeat a vote, or a score that Langfuse may have given us. */
const ECHOES = ['thumb_up', 'thumb_down', 'low_score']

export function slotOf(score: Pick<StandingScore, 'traceKey' | 'kind' | 'subject'>): string {
  return `${score.traceKey} ${score.kind} ${score.subject}`
}

export function digestOf(score: StandingScore | undefined): string | null {
  return score ? rowKey(JSON.stringify([score.value, score.comment, score.verified])) : null
}

/** All that stands on these traces now, by slot. */
export async function readStandingScores(sql: Sql, keys: string[]) {
  const scores = [
    ...(await voteScores(sql, keys)),
    ...(await labelScores(sql, keys)),
    ...(await signalScores(sql, keys)),
  ]
  return new Map(scores.map((score) => [slotOf(score), score]))
}

async function voteScores(sql: Sql, keys: string[]): Promise<StandingScore[]> {
  return [...(await readEvents(sql, keys))].flatMap(([traceKey, events]) => {
    const votes = eventsOfType(events, 'vote').filter(
      ({ voter }) => voter !== FILE_VOTER && !voter.startsWith(IMPORTED),
    )
    const voters = new Map(votes.map(({ id, voter }) => [id, voter]))
    return standingVotes(votes).map(({ eventId, value, reasons, comment, verified }) => ({
      traceKey,
      kind: 'vote' as const,
      subject: rowKey(`${traceKey} ${voters.get(eventId)}`),
      value,
      comment: [reasons.join(', '), comment].filter(Boolean).join('\n'),
      verified,
    }))
  })
}

interface SettledJudgment {
  traceKey: string
  annotator: string
  verdict: string
  note: string | null
  correction: string | null
  correctCall: ToolCall | null
  categories: { id: string; name: string }[] | null
}

/** With a right call, it is an assistant's message in OpenAI's shape. */
function correctedOutput({
  correction,
  correctCall,
}: Pick<SettledJudgment, 'correction' | 'correctCall'>) {
  if (!correctCall) return correction
  const call = { name: correctCall.name, arguments: correctCall.arguments ?? '{}' }
  const calls = [{ type: 'function', function: call }]
  return JSON.stringify({ role: 'assistant', content: correction, tool_calls: calls })
}

async function labelScores(sql: Sql, keys: string[]): Promise<StandingScore[]> {
  const { rows } = await sql.query<SettledJudgment>(
    `SELECT "traceKey", annotator, verdict, note, correction, "correctCall", (
       SELECT jsonb_agg(jsonb_build_object('id', category.id, 'name', category.name))
       FROM "Category" category WHERE category.id = ANY(judgment."categoryIds")) AS categories
     FROM "Judgment" judgment WHERE "traceKey" = ANY($1::uuid[]) AND state = 'settled'`,
    [keys],
  )
  return rows.flatMap(({ traceKey, annotator, verdict, note, categories, ...corrected }) => {
    if (annotator.startsWith(IMPORTED)) return []
    const base = { traceKey, subject: '', verified: true }
    const scores: StandingScore[] = [{ ...base, kind: 'verdict', value: verdict, comment: note }]
    const correction = correctedOutput(corrected)
    if (correction) scores.push({ ...base, kind: 'correction', value: correction })
    for (const { id, name } of categories ?? [])
      scores.push({ ...base, kind: 'category', subject: id, value: name })
    return scores
  })
}

async function signalScores(sql: Sql, keys: string[]): Promise<StandingScore[]> {
  const { rows } = await sql.query<StandingScore>(
    `SELECT "traceKey", 'signal' AS kind, kind AS subject, kind AS value, verified
     FROM "Signal" WHERE "traceKey" = ANY($1::uuid[]) AND kind <> ALL($2::text[])`,
    [keys, ECHOES],
  )
  return rows
}
