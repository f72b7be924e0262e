/**
 * SQL for `asked(key, whole)` and `turns(key, whole)`: the trace keys in `$1`, and every turn of
 * their conversations. `whole` names the conversation, or the trace that has none.
 */
export const CONVERSATIONS = `
  asked AS (
    SELECT key, coalesce((SELECT "conversationKey" FROM "Trace" WHERE key = given.key), key) AS whole
    FROM unnest($1::uuid[]) given(key)
  ),
  turns AS (
    SELECT key, whole FROM asked
    UNION
    SELECT unnest(ARRAY(SELECT key FROM "Trace" WHERE "conversationKey" = whole)), whole
    FROM (SELECT DISTINCT whole FROM asked) wholes
  )`

/** SQL that is true if the table has a row for the turn. The OFFSET keeps it an index lookup. */
export function turnHas(table: string, condition = 'true'): string {
  return `EXISTS (SELECT FROM "${table}" WHERE "traceKey" = turns.key AND ${condition} OFFSET 0)`
}
