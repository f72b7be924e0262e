import type { Sql } from '../../platform/database/types.js'
import { MEBIBYTE } from '../../platform/http/json-body.js'

const BATCH_BYTES = 8 * MEBIBYTE

// The empty path unpacks a value: its size as stored says little, as repeated text packs very small.
// With no sort, the rows after the first that does not fit are never read.
const FIRST_TOO_MANY = `
  SELECT place::int FROM (
    SELECT place, sum((
      SELECT coalesce(octet_length(question), 0) + coalesce(octet_length(answer), 0)
        + pg_column_size(steps #> '{}') + pg_column_size(details #> '{}')
      FROM "Trace" WHERE key = wanted.key
    )) OVER (ROWS UNBOUNDED PRECEDING) AS bytes
    FROM unnest($1::uuid[]) WITH ORDINALITY wanted(key, place)
  ) running
  WHERE bytes > ${BATCH_BYTES} LIMIT 1`

/** How many of these traces, from the first, are small enough to load together. At least one. */
export async function countFitting(sql: Sql, keys: string[]): Promise<number> {
  const { rows } = await sql.query<{ place: number }>(FIRST_TOO_MANY, [keys])
  return rows[0] ? Math.max(rows[0].place - 1, 1) : keys.length
}

/** The keys in order, in parts of up to `most` that are each small enough to load together. */
export async function* inFittingParts(
  sql: Sql,
  keys: string[],
  most: number,
): AsyncGenerator<string[]> {
  const left = [...keys]
  while (left.length > 0) yield left.splice(0, await countFitting(sql, left.slice(0, most)))
}
