import type { Sql } from '../../../platform/database/types.js'
import { RANKS_READ, sizeFromRanks } from '../../../platform/statistics/size-from-ranks.js'

/** Signs of a good answer, which would not have brought a failure to anyone's attention. */
const APPROVING_KINDS = ['thumb_up', 'copy']

export interface Drawn {
  /** Null until the trace is settled. */
  verdict: 'pass' | 'fail' | null
  samplingRate: number
  signalled: boolean
  categoryIds: string[]
}

export interface PeriodSample {
  period: number
  size: number
  drawn: Drawn[]
}

/** One period's size and drawn traces. The work grows with its sample, never with its traffic. */
export async function readSample(
  sql: Sql,
  projectId: number,
  period: number,
): Promise<PeriodSample> {
  const { rows: drawn } = await sql.query<Drawn>(
    `SELECT judgment.verdict, trace."samplingRate",
       EXISTS (
         SELECT FROM "Signal" WHERE "traceKey" = trace.key AND kind <> ALL($3::text[])
       ) AS signalled,
       coalesce(judgment."categoryIds", '{}')::text[] AS "categoryIds"
     FROM "Sample" sample
     JOIN "Trace" trace ON trace.key = sample."traceKey"
     LEFT JOIN "Judgment" judgment ON judgment."traceKey" = sample."traceKey"
     WHERE sample."projectId" = $1 AND sample.period = $2`,
    [projectId, period, APPROVING_KINDS],
  )
  const { rows: lowest } = await sql.query<{ sampleRank: number }>(
    `SELECT "sampleRank" FROM "Trace" WHERE "projectId" = $1 AND "samplePeriod" = $2
     ORDER BY "sampleRank" LIMIT $3`,
    [projectId, period, RANKS_READ],
  )
  return { period, drawn, size: sizeFromRanks(lowest.length, lowest.at(-1)?.sampleRank ?? 0) }
}
