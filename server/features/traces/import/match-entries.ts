import { traceKeyOf } from '../keys.js'
import type { Screen } from '../screen.js'
import type { Entry, Turn } from './entries.js'
import type { Held } from './held-traces.js'
import { hasSameVote, isSameTurn } from './same-turn.js'

/** For each turn of an entry, the stored trace that it is. */
export type Match = (Held | undefined)[]

/** The same bytes at the same place are the same row, however they were read before. */
function matchReread({ turns }: Entry, own: Held[]): Match {
  const left = new Set(own)
  function take(fits: (held: Held) => boolean) {
    const found = [...left].find(fits)
    if (found) left.delete(found)
    return found
  }
  return turns
    .map((turn) =>
      take(({ question, answer }) => question === turn.question && answer === turn.answer),
    )
    .map((held) => held ?? take(() => true))
}

/** Two conversations may share a greeting. They are one only if they never part. */
function parts(entry: Entry, match: Match): boolean {
  const keys = new Set(match.map((held) => held?.key))
  const isNew = (index: number) => index in entry.turns && !match[index]
  const isOther = (key: string | null) => key !== null && !keys.has(key)
  const isAnonymous = !entry.hasIds && !entry.hasConversationId && entry.turns[0]?.time === null
  return match.some((held, index) => {
    if (!held) return false
    const sides = [
      [isNew(index - 1), isOther(held.before)],
      [isNew(index + 1), isOther(held.after)],
    ]
    return sides.some(([here, there]) => (isAnonymous ? here || there : here && there))
  })
}

function byName(held: Held[]): Map<string, Held[]> {
  const named = new Map<string, Held[]>()
  for (const trace of held) {
    const names = trace.marks.length > 0 ? trace.marks.map(({ name }) => name) : [trace.key]
    for (const name of new Set(names)) {
      if (!named.has(name)) named.set(name, [])
      named.get(name)?.push(trace)
    }
  }
  return named
}

/**
 * Decides which stored traces a batch's rows are. No trace is two rows of one file.
 * `stale` are traces that an earlier reading of these rows made, and this one does not.
 */
export function matchEntries(projectId: number, entries: Entry[], held: Held[], screen: Screen) {
  const matches = new Map<Entry, Match>()
  const stale: Held[] = []
  for (const entry of entries) {
    const places = new Set(entry.places)
    const own = held.filter(({ place }) => place !== null && places.has(place))
    if (own.length === 0) continue
    const match = matchReread(entry, own)
    matches.set(entry, match)
    stale.push(...own.filter((trace) => !match.includes(trace)))
  }

  const named = byName(held.filter(({ place, source }) => place === null && source === 'import'))
  const claimed = new Set<Held>()
  function findMatch(entry: Entry, fits: (turn: Turn, trace: Held) => boolean) {
    const conversations = new Map<string, Match>()
    for (const [index, turn] of entry.turns.entries()) {
      const alike = [turn.name, traceKeyOf(projectId, turn.id)].flatMap(
        (name) => named.get(name) ?? [],
      )
      for (const trace of alike) {
        if (claimed.has(trace) || !fits(turn, trace)) continue
        const whole = trace.conversationKey ?? trace.key
        const match = conversations.get(whole) ?? entry.turns.map(() => undefined)
        if (!match.includes(trace)) match[index] ??= trace
        if (entry.turns.length === 1 && !parts(entry, match)) return match
        conversations.set(whole, match)
      }
    }
    return [...conversations.values()].find((match) => !parts(entry, match))
  }

  // Of equal rows, each first gets the trace that has its own vote.
  for (const isStrict of [true, false]) {
    for (const entry of entries.filter((one) => !matches.has(one))) {
      const match = findMatch(entry, (turn, trace) => {
        const needsVote = isStrict && entry.turns.length === 1
        return (!needsVote || hasSameVote(turn, trace)) && isSameTurn(entry, turn, trace, screen)
      })
      if (!match) continue
      matches.set(entry, match)
      for (const trace of match) if (trace) claimed.add(trace)
    }
  }
  return { matches, stale }
}
