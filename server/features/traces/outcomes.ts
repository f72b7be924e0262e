import { OUTCOMES } from '../../contract/traces.js'

export const OUTCOME_NAMES = OUTCOMES.map((outcome) => `'${outcome}'`).join()

/** SQL for the keys of the conversation of a row of "Trace" named `trace`, to give to `outcomesOn`. */
export const EVERY_TURN = `ANY(trace.key || ARRAY(
  SELECT key FROM "Trace" turn WHERE turn."conversationKey" = trace."conversationKey"))`

/**
 * SQL for the outcomes that hold for the traces whose key is `keys`, each as `name`. A backend reports
 * one as an event, where the latest of a name stands, or as a score: `resolved: true` or
 * `outcome: "resolved"`.
 */
export function outcomesOn(keys: string): string {
  return `
    SELECT DISTINCT name FROM (
      SELECT lower(CASE WHEN lower(name) = 'outcome' THEN label
                        WHEN value > 0 OR lower(label) IN ('true', 'yes') THEN name END) AS name
      FROM "Score" WHERE "traceKey" = ${keys}
      UNION ALL
      (SELECT DISTINCT ON ("traceKey", data->>'name')
         CASE WHEN data->>'value' IS DISTINCT FROM '0' THEN data->>'name' END
       FROM "Event" WHERE "traceKey" = ${keys} AND type = 'outcome'
       ORDER BY "traceKey", data->>'name', "receivedAt" DESC, id DESC)
    ) reported WHERE name IN (${OUTCOME_NAMES}) ORDER BY name`
}
