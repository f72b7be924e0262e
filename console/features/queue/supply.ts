import type { ClaimReply } from '../../../server/contract/queue.js'
import { api, ApiError } from '../../platform/api.js'
import { currentProject, currentUser } from '../../platform/session.js'
import { hasDraft } from './draft.js'
import { released, type Holds } from './holds.js'
import { finishedTraces, sendPending } from './pending-saves.js'
import type { Scope } from './scope.js'
import { readView, type Subject } from './subject.js'

type Item = NonNullable<Subject['item']>

/** Supplies a scope's items, with one fetched ahead. After a reload it starts where it was. */
export function openSupply(scope: Scope, holds: Holds) {
  /** Items that an undo pushed off the screen. They come before the prefetched one. */
  const putBack: Subject[] = []
  const placeKey = `tellback.place.${currentUser().id}.${currentProject().id}.${JSON.stringify(scope)}`
  let place: Item | null = JSON.parse(sessionStorage.getItem(placeKey) ?? 'null')
  let ahead: Promise<Subject | null> | undefined
  let closed = false

  async function read(item: Item): Promise<Subject | null> {
    const { traceId } = item
    try {
      return { item, view: await readView(traceId) }
    } catch (error) {
      const erased = error instanceof ApiError && error.status === 404
      if (erased) await api.post('/api/v1/queue/release', { traceId, skip: true })
      await holds.giveBack([traceId])
      if (erased) return null
      throw error
    }
  }

  async function claim(): Promise<Subject | null> {
    await released()
    if (closed) return null
    const finished = finishedTraces()
    const { item } = await api.post<ClaimReply>('/api/v1/queue/claim', scope)
    if (!item) return null
    const { traceId } = item
    // After a reload or a long sleep, an item that this browser already has can be served again.
    if (holds.has(traceId) || finished.has(traceId) || finishedTraces().has(traceId)) return claim()
    if (closed) return holds.giveBack([traceId]).then(() => null)
    holds.add(traceId)
    return (await read(item)) ?? claim()
  }

  /** An item that was lost meanwhile is shown only for the sake of its draft. */
  async function resume(item: Item): Promise<Subject | null> {
    if (finishedTraces().has(item.traceId)) return null
    holds.add(item.traceId)
    await holds.confirm()
    if (!holds.lossOf(item.traceId) || hasDraft(item.traceId)) return read(item)
    holds.forget([item.traceId])
    return null
  }

  /** It may have been labelled in place or with another item, closed with one, or lost. */
  async function takeFetched(closedConversation?: string | null): Promise<Subject | undefined> {
    const fetched = putBack.pop() ?? (await ahead?.finally(() => (ahead = undefined)))
    if (!fetched) return undefined
    const { traceId, trace } = fetched.view
    const isClosed = closedConversation && trace?.conversationId === closedConversation
    if (isClosed || holds.lossOf(traceId)) void holds.giveBack([traceId])
    return holds.has(traceId) ? fetched : takeFetched(closedConversation)
  }

  return {
    /** The next item, or null when there is none to take. Starts fetching the one after it. */
    async take(closedConversation?: string | null): Promise<Subject | null> {
      const resumed = place && (await resume(place))
      place = null
      // Until its save arrives, the server still serves the rest of a closed conversation.
      const claimNext = closedConversation ? () => sendPending().then(claim) : claim
      const subject = resumed ?? (await takeFetched(closedConversation)) ?? (await claimNext())
      if (subject) ahead ??= claimNext().catch(() => null)
      return subject
    },

    /** Holds an undone item again. The one that it displaces is served next. */
    takeBack(traceId: string, displaced?: Subject): void {
      holds.add(traceId)
      if (displaced) putBack.push(displaced)
    },

    /** Notes the item that a reload returns to. */
    keepPlace(item: Item | undefined): void {
      sessionStorage.setItem(placeKey, JSON.stringify(item ?? place))
    },

    close(): void {
      closed = true
      sessionStorage.removeItem(placeKey)
    },
  }
}
