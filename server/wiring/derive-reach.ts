import { countFitting, findAliases, findNeighbours } from '../features/traces/index.js'
import type { Sql } from '../platform/database/types.js'
import { enqueue } from '../platform/jobs/enqueue.js'

/** A derivation writes the turns beside a trace, and to do so reads the turns beside those. */
const REACH = { written: 1, read: 2 }

const TURN_LOCKS = `hashtext('turns')`

/** For each key: itself, the trace that it is an alias of, and the turns around that trace. */
async function turnsAround(sql: Sql, keys: string[], reach: number): Promise<string[][]> {
  const aliases = await findAliases(sql, 'key', keys)
  const meant = new Map(aliases.map(({ key, traceKey }) => [key, traceKey]))
  const traceKeyOf = (key: string) => meant.get(key) ?? key
  const neighbours = await findNeighbours(sql, keys.map(traceKeyOf), reach)
  const around = new Map(
    neighbours.map(({ key, before, after }) => [key, [key, ...before, ...after]]),
  )
  return keys.map((key) => [key, ...(around.get(traceKeyOf(key)) ?? [])])
}

/** How many of these keys can be derived together, counting all the text that is read for them. */
export async function fitTurns(sql: Sql, keys: string[]): Promise<number> {
  const turns = await turnsAround(sql, keys, REACH.read)
  // The first key's turns are read anyway. Were they counted, large turns would go one to a batch.
  const read = [...new Set(turns.flat())].slice(new Set(turns[0]).size)
  const tooMany = read[await countFitting(sql, read)]
  return tooMany ? turns.findIndex((around) => around.includes(tooMany)) : keys.length
}

/** Lets derivations run side by side: a turn is locked before it is read, so no stale result wins. */
export function createTurnLocks() {
  const lockedBy = new WeakMap<Sql, Set<string>>()
  return {
    /** Returns the keys for which it got every turn that their derivation writes. */
    lock: async (sql: Sql, keys: string[]): Promise<string[]> => {
      const turns = await turnsAround(sql, keys, REACH.written)
      const { rows } = await sql.query<{ key: string }>(
        `SELECT key FROM unnest($1::text[]) key
         WHERE pg_try_advisory_xact_lock(${TURN_LOCKS}, hashtext(key))`,
        [[...new Set(turns.flat())]],
      )
      const locked = new Set(rows.map(({ key }) => key))
      lockedBy.set(sql, locked)
      return keys.filter((_, index) => turns[index]?.every((turn) => locked.has(turn)))
    },

    /** A turn that became a neighbour just after the locks were taken is derived once more. */
    async repeatUnlocked(sql: Sql, writtenKeys: string[], now: Date): Promise<void> {
      const locked = lockedBy.get(sql)
      const unlocked = locked ? writtenKeys.filter((key) => !locked.has(key)) : []
      await enqueue(sql, 'derive', unlocked, now)
    },
  }
}

export type TurnLocks = ReturnType<typeof createTurnLocks>
