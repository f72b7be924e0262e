import type { Sql } from '../../../platform/database/types.js'
import { openCaps } from './caps.js'
import { factOf } from './fact-of.js'
import type { Fact, FactChange } from './fact.js'
import { firstTurnsOf, readAnswers, type HeldTrace } from './read-answers.js'
import { writeRollups } from './write-rollups.js'

const parseFact = (stored: string | null) => (stored ? (JSON.parse(stored) as Fact) : null)

/**
 * Takes back what these traces added to the rollups, and adds what their rows say now. Running it
 * again changes nothing. The caller must hold off the 'rollup' job, or be it.
 */
export async function rollUp(sql: Sql, traceKeys: string[]): Promise<FactChange[]> {
  const keys = new Set(traceKeys)
  const named = await readAnswers(sql, [...keys])
  const firstTurns = await firstTurnsOf(sql, conversationsWithOutcomes(named))
  const others = firstTurns.filter((key) => !keys.has(key))
  const held = [...named, ...(await readAnswers(sql, others))]

  const facts = await factsOf(sql, held)
  const changes: FactChange[] = []
  const rows: { traceKey: string; fact: string | null }[] = []
  for (const { traceKey, storedFact } of held) {
    const after = facts.get(traceKey) ?? null
    const fact = after && JSON.stringify(after)
    if (fact === storedFact) continue
    changes.push({ traceKey, before: parseFact(storedFact), after })
    rows.push({ traceKey, fact })
  }
  if (changes.length === 0) return []
  await sql.query(
    `WITH changed AS (SELECT * FROM json_populate_recordset(NULL::"TraceFact", $1::json)),
     gone AS (
       DELETE FROM "TraceFact" WHERE "traceKey" = ANY(ARRAY(SELECT "traceKey" FROM changed WHERE fact IS NULL))
     )
     INSERT INTO "TraceFact" SELECT * FROM changed WHERE fact IS NOT NULL
     ON CONFLICT ("traceKey") DO UPDATE SET fact = EXCLUDED.fact`,
    [JSON.stringify(rows)],
  )
  await writeRollups(sql, changes)
  return changes
}

/** An outcome is counted on its conversation's first turn, whichever turn reported it. */
function conversationsWithOutcomes(held: HeldTrace[]): string[] {
  const states = held.flatMap(({ answer, storedFact }) => [answer, parseFact(storedFact)])
  return [
    ...new Set(states.flatMap((state) => (state?.reportsOutcome && state.conversationKey) || [])),
  ]
}

async function factsOf(sql: Sql, held: HeldTrace[]): Promise<Map<string, Fact>> {
  const answers = held.flatMap(({ traceKey, answer }) => (answer ? { traceKey, answer } : []))
  answers.sort((first, second) => first.answer.at - second.answer.at)
  const places = new Map<string, Awaited<ReturnType<typeof openCaps>>>()
  const facts = new Map<string, Fact>()
  for (const { traceKey, answer } of answers) {
    const place = `${answer.projectId} ${answer.environment}`
    const caps = places.get(place) ?? (await openCaps(sql, answer, answer.at))
    places.set(place, caps)
    facts.set(traceKey, factOf(answer, caps.admitAt(answer.at)))
  }
  for (const caps of places.values()) await caps.save()
  return facts
}
