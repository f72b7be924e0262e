import { isDeepStrictEqual } from 'node:util'
import type { BlindAnswer } from '../../../contract/blind.js'
import type { CaseResult } from '../../../contract/runs.js'
import type { Database, Models } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { findRun } from '../store/find-runs.js'

const MOST_CASES = 1000
const CASES_AT_ONCE = 100

/** Choices are kept by the runs' age, so that swapping baseline and candidate keeps them. */
export interface Match {
  projectId: number
  candidateId: number
  runs: { olderRunId: number; newerRunId: number }
}

export interface Pair {
  caseId: string
  olderPosition: number
  newerPosition: number
}

export async function findMatch(
  models: Models,
  projectId: number,
  candidateId: number,
  baselineId: number,
): Promise<Match> {
  const candidate = await findRun(models, projectId, candidateId)
  const baseline = await findRun(models, projectId, baselineId)
  if (candidateId === baselineId) {
    throw new HttpProblem(422, 'same_run', 'A run cannot be compared with itself.')
  }
  if (candidate.datasetHash !== baseline.datasetHash) {
    const detail = 'These runs ran different cases (the dataset hashes differ).'
    throw new HttpProblem(422, 'incomparable', detail)
  }
  const olderRunId = Math.min(candidateId, baselineId)
  const newerRunId = Math.max(candidateId, baselineId)
  return { projectId, candidateId, runs: { olderRunId, newerRunId } }
}

function answerOf({ output, toolCalls = [] }: CaseResult): BlindAnswer {
  // A call's id may give away the model that made it.
  const calls = toolCalls.map((call) => ({ name: call.name, arguments: call.arguments }))
  return { text: output?.trim() ?? '', toolCalls: calls }
}

/** An empty answer is an answer, unless the case ended in an error. */
function isAnswered({ status, output, toolCalls }: CaseResult): boolean {
  if (output || toolCalls?.length) return true
  return typeof output === 'string' && status !== 'error'
}

async function resultsAt(models: Models, runId: number, positions: number[]) {
  const rows = await models.runResult.findMany({ where: { runId, position: { in: positions } } })
  return new Map(rows.map(({ position, json }) => [position, JSON.parse(json) as CaseResult]))
}

/** In a fixed random order, since a run lists failures first and a person may stop at any point. */
export async function listPairs({ pool, prisma }: Database, { runs }: Match) {
  const { rows } = await pool.query<Pair & { cases: number }>(
    `SELECT "caseId", count(*) OVER ()::int AS cases,
       coalesce(max(position) FILTER (WHERE "runId" = $1), 0) AS "olderPosition",
       coalesce(max(position) FILTER (WHERE "runId" = $2), 0) AS "newerPosition"
     FROM "RunResult" WHERE "runId" IN ($1, $2)
     GROUP BY "caseId" ORDER BY md5("caseId") LIMIT ${MOST_CASES}`,
    [runs.olderRunId, runs.newerRunId],
  )
  const pairs: Pair[] = []
  const leftOut = { identical: 0, unanswered: 0, unsampled: (rows[0]?.cases ?? 0) - rows.length }
  for (let start = 0; start < rows.length; start += CASES_AT_ONCE) {
    const batch = rows.slice(start, start + CASES_AT_ONCE)
    const positions = (key: 'olderPosition' | 'newerPosition') => batch.map((row) => row[key])
    const olders = await resultsAt(prisma, runs.olderRunId, positions('olderPosition'))
    const newers = await resultsAt(prisma, runs.newerRunId, positions('newerPosition'))
    for (const { caseId, olderPosition, newerPosition } of batch) {
      const [older, newer] = [olders.get(olderPosition), newers.get(newerPosition)]
      if (!older || !newer || !isAnswered(older) || !isAnswered(newer)) leftOut.unanswered++
      else if (isDeepStrictEqual(answerOf(older), answerOf(newer))) leftOut.identical++
      else pairs.push({ caseId, olderPosition, newerPosition })
    }
  }
  return { pairs, leftOut }
}

/** The two answers as a rater sees them, or null once either is erased. */
export async function readSides(
  models: Models,
  shown: Match['runs'] & Omit<Pair, 'caseId'> & { swapped: boolean },
) {
  const read = async (runId: number, position: number) =>
    (await resultsAt(models, runId, [position])).get(position)
  const older = await read(shown.olderRunId, shown.olderPosition)
  const newer = await read(shown.newerRunId, shown.newerPosition)
  if (!older || !newer) return null
  return {
    caseId: newer.caseId,
    question: newer.question ?? older.question ?? null,
    left: answerOf(shown.swapped ? newer : older),
    right: answerOf(shown.swapped ? older : newer),
  }
}
