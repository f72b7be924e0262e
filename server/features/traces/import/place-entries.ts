import { hash } from 'node:crypto'
import { UNIQUE_ID_LENGTH } from '../../../contract/import.js'
import type { Sql } from '../../../platform/database/types.js'
import { conversationKeyOf, traceKeyOf } from '../keys.js'
import type { Screen } from '../screen.js'
import type { Entry } from './entries.js'
import { findConversations, findHeld, findUsedKeys, type Held } from './held-traces.js'
import { matchEntries, type Match } from './match-entries.js'

const LONGEST_STEM = 230
const ERASED = 'its id or its user was erased. If it is about someone else, name its user'

export interface Target {
  projectId: number
  /** 0 for a file that has not been imported. */
  importId: number
  checksum: string
  screen: Screen
}

/** An entry with the ids that it is stored under. */
export interface Placed {
  entry: Entry
  conversationId?: string
  ids: string[]
  match: Match
}

/** `7:1` becomes `7~3fa9c210:1`, the same each time for one file. */
function tagged(id: string, ...source: unknown[]): string {
  const [, stem = id, turn = ''] = /^(.*)(:\d{1,6})$/s.exec(id) ?? []
  const tag = hash('sha256', JSON.stringify([id, ...source])).slice(0, 8)
  return `${stem.slice(0, LONGEST_STEM)}~${tag}${turn}`
}

/** Gives each row the ids of the traces that it is, else its own ids, else ids that are free. */
export async function placeEntries(sql: Sql, target: Target, entries: Entry[]) {
  const { projectId, importId, checksum, screen } = target
  const keyOf = (id: string) => traceKeyOf(projectId, id)
  const wholeKeyOf = (id: string) => conversationKeyOf(projectId, 'import', id)
  const usersOf = ({ turns }: Entry) => turns.flatMap(({ userHash }) => userHash ?? [])
  const spareId = (entry: Entry, id: string) => tagged(id, checksum, entry.places[0])
  const spareConversation = (entry: Entry, id: string) =>
    entry.hasConversationId ? tagged(id, checksum, usersOf(entry)[0]) : spareId(entry, id)
  const wholeKeysOf = (entry: Entry) => {
    const id = entry.draft?.conversationId
    return id ? [id, spareConversation(entry, id)].map(wholeKeyOf) : []
  }

  const held = await findHeld(sql, projectId, importId, entries)
  const heldByKey = new Map(held.map((trace) => [trace.key, trace]))
  const { matches, stale } = matchEntries(projectId, entries, held, screen)
  const conversations = await findConversations(sql, importId, entries.flatMap(wholeKeysOf))

  function canJoin(entry: Entry, id: string): boolean {
    const other = conversations.get(wholeKeyOf(id))
    if (!other) return true
    if (!entry.hasConversationId) return false
    const users = usersOf(entry)
    const isOtherUser =
      other.userHashes.length > 0 && users.some((one) => !other.userHashes.includes(one))
    return !isOtherUser && (other.isOwn || entry.hasGlobalIds || id.length >= UNIQUE_ID_LENGTH)
  }

  const barred = await findUsedKeys(
    sql,
    entries.flatMap((entry) => [...usersOf(entry), ...wholeKeysOf(entry)]),
  )

  function conversationOf(entry: Entry, kept: Held | undefined): string | undefined {
    const given = entry.draft?.conversationId
    const heldId = kept?.conversationId ?? undefined
    if (!given) return heldId
    const isHeldOne = heldId === given || heldId?.startsWith(`${given.slice(0, LONGEST_STEM)}~`)
    if (heldId && (isHeldOne || !entry.hasConversationId)) return heldId
    const isFree = canJoin(entry, given) && !barred.erased.has(wholeKeyOf(given))
    return isFree ? given : spareConversation(entry, given)
  }

  const wishes = entries.map((entry): Placed => {
    const match = matches.get(entry) ?? []
    const conversationId = conversationOf(entry, match.find(Boolean))
    if (conversationId) {
      const key = wholeKeyOf(conversationId)
      const userHashes = [...(conversations.get(key)?.userHashes ?? []), ...usersOf(entry)]
      conversations.set(key, { key, isOwn: true, userHashes })
    }
    // Turns that are numbered within their conversation follow its id.
    const given = `${entry.draft?.conversationId}:`
    const ids = entry.turns.map(({ id }) =>
      id.startsWith(given) && !entry.hasGlobalIds
        ? `${conversationId}:${id.slice(given.length)}`
        : id,
    )
    return { entry, conversationId, ids, match }
  })
  const { erased, taken } = await findUsedKeys(
    sql,
    wishes.flatMap(({ entry, ids }) => ids.flatMap((id) => [id, spareId(entry, id)]).map(keyOf)),
  )

  function refusalOf({ entry, ids, match }: Placed): string | undefined {
    const users = usersOf(entry)
    if (users.some((user) => barred.erased.has(user))) return ERASED
    // Only its user shows that a row with an erased id is about someone else.
    const [givenWhole, spareWhole] = wholeKeysOf(entry).map((key) => barred.erased.has(key))
    const isNew = !match.some(Boolean)
    const hasErasedId = givenWhole || ids.some((id) => erased.has(keyOf(id)))
    if (isNew && hasErasedId && (users.length === 0 || entry.hasGlobalIds)) return ERASED
    if (spareWhole || ids.some((id) => erased.has(keyOf(spareId(entry, id))))) return ERASED
    const sent = entry.turns.find(({ id, question }, index) => {
      const other = match[index] ?? heldByKey.get(keyOf(id))
      if (!other || other.source === 'import') return false
      return entry.hasGlobalIds || other === match[index] || other.question === question
    })
    return sent && `the trace ${sent.id} was already sent by your app, and is kept as it is`
  }

  const placed: Placed[] = []
  const refused = new Map<Entry, string>()
  for (const wish of wishes) {
    const { entry, match } = wish
    const refusal = refusalOf(wish)
    if (refusal) {
      refused.set(entry, refusal)
      continue
    }
    const ids = wish.ids.map((id, index) => {
      const isFree = !taken.has(keyOf(id)) && !erased.has(keyOf(id))
      const chosen = match[index]?.id ?? (isFree ? id : spareId(entry, id))
      taken.add(keyOf(chosen))
      return chosen
    })
    placed.push({ ...wish, ids })
  }
  return { placed, refused, stale }
}
