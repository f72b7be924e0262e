import type { Hold, HoldList } from '../../../server/contract/queue.js'
import { api } from '../../platform/api.js'
import { onLeaving } from '../../platform/leaving.js'
import { announceHolding } from '../../platform/realtime.js'
import { finishedTraces, onPendingChange, unsentSaves } from './pending-saves.js'
import { tracesOf } from './work.js'

/** How long the server keeps a reserved item from colleagues. */
export const RESERVED_MS = 5000
const MOST_HELD = 20

/** A claim waits for this, so that coming straight back gives the same top item. */
let releasing: Promise<unknown> = Promise.resolve()
export const released = () => releasing

// A failed release needs no retry, because a lease runs out by itself.
function release(traceIds: string[], reserve: boolean): Promise<unknown> {
  const send = (traceId: string) =>
    api.post('/api/v1/queue/release', { traceId, reserve }, { keepalive: true })
  releasing = Promise.allSettled([releasing, ...traceIds.map(send)])
  return releasing
}

export type Holds = ReturnType<typeof openHolds>

/** Keeps the leases on what this tab has, and knows which of them it has lost. */
export function openHolds(onChange: () => void) {
  /** What the queue served. */
  const served = new Set<string>()
  /** A trace that was opened by its id. */
  let opened: string | undefined
  let lost = new Map<string, Hold>()
  let version = 0
  let leftAt = 0
  let closed = false

  const all = () => [...new Set([...served, ...(opened ? [opened] : [])])]

  function announce(): void {
    version++
    // An item stays leased until its save has arrived.
    const traceIds = closed ? [] : [...new Set([...all(), ...finishedTraces()])]
    announceHolding({ traceIds: traceIds.slice(0, MOST_HELD) })
  }

  function forget(traceIds: string[]): void {
    for (const traceId of traceIds) {
      served.delete(traceId)
      lost.delete(traceId)
    }
    announce()
  }

  /** Renews the leases, takes again those that ran out, and learns of those that are gone. */
  async function confirm(): Promise<void> {
    const unsent = new Set(unsentSaves().flatMap(({ work }) => tracesOf(work)))
    const traceIds = all()
      .filter((id) => !unsent.has(id))
      .slice(-MOST_HELD)
    if (closed || traceIds.length === 0 || Date.now() - leftAt < RESERVED_MS) return
    const asked = version
    const { holds } = await api.post<HoldList>('/api/v1/queue/hold', { traceIds })
    const dropped = traceIds.filter((id) => closed || !all().includes(id))
    // The request may have overtaken a release, and taken the item again.
    void release(
      dropped.filter((id) => !finishedTraces().has(id)),
      true,
    )
    if (asked !== version) return confirm()
    lost = new Map(holds.filter(({ state }) => state !== 'yours').map((one) => [one.traceId, one]))
    onChange()
  }

  /** Another tab of the same person may have it too, and the reservation lets that tab keep it. */
  function letGoOfOpened(): void {
    if (opened && !served.has(opened) && !finishedTraces().has(opened)) void release([opened], true)
    opened = undefined
  }

  const stopFollowingSaves = onPendingChange(announce)
  // The page may only be reloading.
  const stayOnLeaving = onLeaving(() => {
    leftAt = Date.now()
    return release(all(), true)
  })

  return {
    has: (traceId: string) => served.has(traceId),
    lossOf: (traceId: string) => lost.get(traceId),
    confirm,
    /** Their pending save ends their leases on the server. */
    forget,

    add(traceId: string): void {
      served.add(traceId)
      lost.delete(traceId)
      announce()
    },

    giveBack(traceIds: string[]): Promise<unknown> {
      forget(traceIds)
      return release(traceIds, false)
    },

    /** Holds a trace that is on screen, though the queue did not serve it. */
    showOpened(traceId: string | undefined): void {
      if (traceId === opened) return
      letGoOfOpened()
      opened = traceId
      announce()
      if (traceId) confirm().catch(() => null)
    },

    close(): void {
      closed = true
      stayOnLeaving()
      stopFollowingSaves()
      letGoOfOpened()
      void release([...served], false)
      forget([...served])
    },
  }
}
