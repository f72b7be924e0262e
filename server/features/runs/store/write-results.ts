import * as z from 'zod'
import type { CaseResult, ResultStatus } from '../../../contract/runs.js'
import type { Sql } from '../../../platform/database/types.js'
import { traceKeyOf, type Screen } from '../../traces/index.js'
import { caseKeyOf } from './erase-results.js'

const ROWS_AT_ONCE = 250
const CHARACTERS_AT_ONCE = 1_000_000
const LISTED: ResultStatus[] = ['fail', 'error', 'unchecked', 'pass']

// It reads the tombstones, so it comes wholly before an erasure or wholly after.
const INSERT_RESULTS = `
  INSERT INTO "RunResult" ("runId", position, "caseId", "traceKey", status, critical, categories, json)
  SELECT $1, position, "caseId", origin.key, status, critical, categories, json
  FROM json_to_recordset($3::json) AS given (position int, "caseId" text, uuid uuid, "caseKey" uuid,
    "traceKey" uuid, status text, critical boolean, categories text, json text),
  LATERAL (SELECT coalesce(
    (SELECT "traceKey" FROM "Case" WHERE id = given.uuid AND "projectId" = $2),
    given."traceKey",
    (SELECT frozen."traceKey" FROM "Dataset" dataset
     JOIN "DatasetVersion" version ON version."datasetId" = dataset.id,
     LATERAL (SELECT "traceKey" FROM "FrozenCase"
              WHERE "versionId" = version.id AND "caseId" = given.uuid LIMIT 1) frozen
     WHERE dataset."projectId" = $2 AND given.uuid IS NOT NULL
       AND NOT EXISTS (SELECT FROM "Case" WHERE id = given.uuid AND "projectId" = $2) LIMIT 1)
  ) AS key OFFSET 0) origin
  WHERE NOT EXISTS (SELECT FROM "Tombstone" WHERE key IN (given."caseKey", origin.key) OFFSET 0)
  RETURNING status`

const uuid = z.guid()

/** Only a UUID can be the id of a stored case. */
export function isCaseId(id: string): boolean {
  return uuid.safeParse(id).success
}

function masked(result: CaseResult, screen: Screen): CaseResult {
  const mask = <Missing extends null | undefined>(text: string | Missing) =>
    text ? screen.mask(text) : text
  return {
    ...result,
    question: mask(result.question),
    output: mask(result.output),
    toolCalls: result.toolCalls?.map((call) => ({ ...call, arguments: mask(call.arguments) })),
    error: mask(result.error),
    checks: result.checks.map((check) => ({
      ...check,
      value: screen.mask(check.value),
      arguments: mask(check.arguments),
      reason: mask(check.reason),
    })),
  }
}

function toRow(projectId: number, result: CaseResult, position: number) {
  const { caseId, traceId, status, critical, categories } = result
  return {
    position,
    caseId,
    uuid: isCaseId(caseId) ? caseId : null,
    caseKey: caseKeyOf(projectId, caseId),
    traceKey: traceId ? traceKeyOf(projectId, traceId) : null,
    status,
    critical,
    categories: JSON.stringify(categories),
    json: JSON.stringify(result),
  }
}

/** Masks as it goes, so that other requests are served between two batches. */
function* batchesOf(projectId: number, results: CaseResult[], screen: Screen) {
  const rank = ({ status, critical }: CaseResult) => 2 * LISTED.indexOf(status) + (critical ? 0 : 1)
  const listed = results.toSorted((first, second) => rank(first) - rank(second))
  let batch: ReturnType<typeof toRow>[] = []
  let characters = 0
  for (const [index, result] of listed.entries()) {
    const row = toRow(projectId, masked(result, screen), index + 1)
    batch.push(row)
    characters += row.json.length
    if (batch.length < ROWS_AT_ONCE && characters < CHARACTERS_AT_ONCE) continue
    yield batch
    batch = []
    characters = 0
  }
  if (batch.length > 0) yield batch
}

/** Leaves out the results of erased cases, and counts the rest. */
export async function writeResults(
  sql: Sql,
  { id, projectId }: { id: number; projectId: number },
  results: CaseResult[],
  screen: Screen,
): Promise<Record<ResultStatus, number>> {
  const counts = { pass: 0, fail: 0, error: 0, unchecked: 0 }
  for (const batch of batchesOf(projectId, results, screen)) {
    const { rows } = await sql.query<{ status: ResultStatus }>(INSERT_RESULTS, [
      id,
      projectId,
      JSON.stringify(batch),
    ])
    for (const { status } of rows) counts[status] += 1
  }
  return counts
}
