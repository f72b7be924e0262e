import type { Period, Scope } from '../../../contract/monitor.js'
import type { Sql } from '../../../platform/database/types.js'
import {
  filterSql,
  PRODUCTION,
  SAMPLE_PERIOD_MS,
  statement,
  type Bind,
} from '../../traces/index.js'

/** No statement looks at more traces than this, whatever the traffic. */
const MOST_VISITED = 10_000
const MOST_SAMPLED = 2000
const MOST_CHARACTERS = 400

export interface Question {
  key: string
  text: string
  rank: number
  /** How many questions it stands for, where the host samples. */
  weight: number
}

interface Row extends Omit<Question, 'text'> {
  text: string | null
  expired: boolean
  conversation: string
}

/**
 * The questions of lowest sample rank, one for each conversation. Null where there are too many to
 * read and no index of ranks, which only production has.
 */
export async function sampleQuestions(
  sql: Sql,
  projectId: number,
  { environment, segments }: Scope,
  period: Period,
): Promise<Question[] | null> {
  const isSmall = await holdsFewTraces(sql, projectId, period)
  if (!isSmall && environment !== PRODUCTION) return null
  const from = new Date(period.from).toISOString()
  const to = new Date(period.to).toISOString()
  const candidates = isSmall ? tracesWithin : lowestRanks
  const { rows } = await sql.query<Row>(
    statement(
      (bind) => `
        SELECT key, "sampleRank" AS rank, 1 / "samplingRate" AS weight, text = 'expired' AS expired,
          left(question, ${MOST_CHARACTERS}) AS text, coalesce("conversationKey", key) AS conversation
        FROM (${candidates(projectId, period, bind)}) trace
        WHERE ${filterSql(projectId, { environment, segments, from, to }, bind)}
          AND NOT "fetchedForFeedback" AND "hasModelStep"
        ORDER BY "sampleRank" LIMIT ${MOST_SAMPLED}`,
    ),
  )
  return independentQuestions(rows)
}

function independentQuestions(rows: Row[]): Question[] {
  const questions = new Map<string, Question>()
  for (const { expired, conversation, text, ...question } of rows) {
    // Retention spares traces for their signals, so what follows an expired one is not random.
    if (expired) break
    if (text && !questions.has(conversation)) questions.set(conversation, { ...question, text })
  }
  return [...questions.values()]
}

async function holdsFewTraces(sql: Sql, projectId: number, period: Period): Promise<boolean> {
  const { rows } = await sql.query(
    statement(
      (bind) => `SELECT FROM "Trace" WHERE ${isWithin(projectId, period, bind)}
                 ORDER BY "occurredAt" OFFSET ${MOST_VISITED} LIMIT 1`,
    ),
  )
  return rows.length === 0
}

function isWithin(projectId: number, { from, to }: Period, bind: Bind): string {
  return `"projectId" = ${bind(projectId)}
    AND "occurredAt" >= ${bind(new Date(from))} AND "occurredAt" < ${bind(new Date(to))}`
}

function tracesWithin(projectId: number, period: Period, bind: Bind): string {
  return `SELECT * FROM "Trace" WHERE ${isWithin(projectId, period, bind)} OFFSET 0`
}

/** All weeks are cut at the same rank, so that each is sampled in proportion to its traffic. */
function lowestRanks(projectId: number, { from, to }: Period, bind: Bind): string {
  const first = Math.floor(from / SAMPLE_PERIOD_MS)
  const last = Math.floor((to - 1) / SAMPLE_PERIOD_MS)
  const weeks = `generate_series(${bind(first)}::int, ${bind(last)}::int) week`
  const inWeek = `"Trace" WHERE "projectId" = ${bind(projectId)} AND "samplePeriod" = week`
  const cut = `
    SELECT coalesce(min("sampleRank"), ${2 ** 31 - 1}) FROM ${weeks}, LATERAL (
      SELECT "sampleRank" FROM ${inWeek} ORDER BY "sampleRank"
      OFFSET ${Math.floor(MOST_VISITED / (last - first + 1))} LIMIT 1) edge`
  return `SELECT lowest.* FROM ${weeks}, LATERAL (
    SELECT * FROM ${inWeek} AND "sampleRank" < (${cut}) OFFSET 0) lowest`
}
