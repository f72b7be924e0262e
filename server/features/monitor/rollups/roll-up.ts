import type { Sql } from '../../../platform/database/types.js'
import { openCaps } from './caps.js'
import { factOf } from './fact-of.js'
import type { Fact, FactChange } from './fact.js'
import { asLines, linesOf } from './lines.js'
import { firstTurnsOf, readAnswers, type HeldTrace } from './read-answers.js'
import { readFact, writeFact } from './stored-fact.js'
import { writeRollups } from './write-rollups.js'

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
  const written = new Map<string, string>()
  for (const { traceKey, storedFact } of held) {
    const after = facts.get(traceKey) ?? null
    const fact = after && writeFact(after)
    if (fact === storedFact) continue
    changes.push({ traceKey, before: readFact(storedFact), after })
    if (fact) written.set(traceKey, fact)
  }
  if (changes.length === 0) return []
  const gone = changes.flatMap(({ traceKey, after }) => (after ? [] : traceKey))
  await sql.query(
    `WITH gone AS (DELETE FROM "TraceFact" WHERE "traceKey" = ANY($3::uuid[]))
     INSERT INTO "TraceFact" SELECT * FROM ROWS FROM (unnest($1::uuid[]), ${linesOf('$2')})
     ON CONFLICT ("traceKey") DO UPDATE SET fact = EXCLUDED.fact`,
    [[...written.keys()], asLines([...written.values()]), gone],
  )
  await writeRollups(sql, changes)
  return changes
}

/** An outcome is counted on its conversation's first turn, whichever turn reported it. */
function conversationsWithOutcomes(held: HeldTrace[]): string[] {
  const states = held.flatMap(({ answer, storedFact }) => [answer, readFact(storedFact)])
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
