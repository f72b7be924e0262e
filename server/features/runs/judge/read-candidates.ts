import type { JudgeKind, JudgeSettings } from '../../../contract/judges.js'
import { retentionSettings } from '../../../contract/privacy.js'
import { HOUR_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { readSettings } from '../../../platform/settings.js'
import { IMPLIED_SEGMENTS, PRODUCTION } from '../../traces/index.js'
import { APPLIES } from './applies.js'
import type { Candidate } from './sample.js'

const PAGE = 1000
const NEW_PROMPT_MS = 48 * HOUR_MS
const IMPLIED = [...IMPLIED_SEGMENTS].map(([name, value]) => `'${name}', ${value}`).join()
const KINDS = Object.entries(APPLIES).map(([kind, sql]) => `CASE WHEN ${sql} THEN '${kind}' END`)

/** SQL that is true of a `trace` that may be scored live. */
export const IS_LIVE = `trace.environment = '${PRODUCTION}' AND trace.source IN ('backend', 'langfuse')
  AND NOT trace."fetchedForFeedback" AND trace."hasModelStep" AND trace.text = 'kept' AND trace.answer <> ''`

// A page is bounded before it is filtered, so that no query is long.
const READ = `
  SELECT key, "receivedAt", ${IS_LIVE} AS live, ARRAY[${KINDS.join()}] AS kinds,
    jsonb_strip_nulls(jsonb_build_object(${IMPLIED})) || segments AS segments
  FROM (
    SELECT * FROM "Trace"
    WHERE "projectId" = $1 AND "receivedAt" >= $2 AND "receivedAt" < $4 AND ("receivedAt" > $2 OR key > $3)
    ORDER BY "receivedAt", key LIMIT ${PAGE}) trace
  ORDER BY "receivedAt", key`

interface Row extends Omit<Candidate, 'share'> {
  receivedAt: Date
  live: boolean | null
  kinds: (JudgeKind | null)[]
}

async function raisedTest({ db }: Context, projectId: number, from: Date) {
  const retention = { name: 'retention', schema: retentionSettings }
  const { highRiskRoutes } = await readSettings(db.pool, retention, projectId)
  const prompts = await db.prisma.segmentValue.findMany({
    where: {
      projectId,
      environment: PRODUCTION,
      segment: 'promptVersion',
      firstSeenAt: { gt: new Date(from.getTime() - NEW_PROMPT_MS) },
    },
  })
  const newUntil = new Map(
    prompts.map(({ value, firstSeenAt }) => [value, firstSeenAt.getTime() + NEW_PROMPT_MS]),
  )
  return ({ segments: { route = '', promptVersion }, receivedAt }: Row) =>
    highRiskRoutes.includes(route) ||
    (Boolean(promptVersion) && receivedAt.getTime() < (newUntil.get(promptVersion ?? '') ?? 0))
}

/** The live traces that arrived in a period, each with its share and the kinds of judge that apply. */
export async function* readCandidates(
  context: Context,
  projectId: number,
  { from, to }: { from: Date; to: Date },
  { sampleShare, raisedShare }: Pick<JudgeSettings, 'sampleShare' | 'raisedShare'>,
) {
  const isRaised = await raisedTest(context, projectId, from)
  let last: Pick<Row, 'key' | 'receivedAt'> | undefined = {
    key: '00000000-0000-0000-0000-000000000000',
    receivedAt: from,
  }
  while (last) {
    const values: unknown[] = [projectId, last.receivedAt, last.key, to]
    const { rows } = await context.db.pool.query<Row>(READ, values)
    for (const row of rows.filter(({ live }) => live)) {
      yield { ...row, share: isRaised(row) ? Math.max(sampleShare, raisedShare) : sampleShare }
    }
    last = rows[PAGE - 1]
  }
}
