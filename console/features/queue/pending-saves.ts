import type { Me } from '../../../server/contract/access.js'
import { api, ApiError, messageOf } from '../../platform/api.js'
import { onLeaving } from '../../platform/leaving.js'
import { currentProject, currentUser } from '../../platform/session.js'
import { flowStrings } from './flow-strings.js'
import { isRefusal, sendWork, tracesOf, type Work } from './work.js'

const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 15_000

export interface PendingSave {
  key: string
  work: Work
  /** Why the server refused it for good. It then waits for the annotator. */
  refusal?: string
}

const listeners = new Set<() => void>()
let sending: Promise<void> = Promise.resolve()
let failure: { error: unknown; count: number } | undefined
let retry: number | undefined

// Each save has a storage key of its own, so that two tabs never overwrite each other's.
function prefix(): string {
  return `tellback.pending.${currentUser().id}.${currentProject().id}.`
}

function storedKeys(): string[] {
  const own = prefix()
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(own))
    .toSorted()
}

function announce(): void {
  for (const listener of listeners) listener()
}

function store({ key, ...save }: PendingSave): void {
  localStorage.setItem(key, JSON.stringify(save))
}

/** Oldest first. */
function storedSaves(): PendingSave[] {
  return storedKeys().flatMap((key) => {
    const stored = localStorage.getItem(key)
    return stored ? [{ key, ...JSON.parse(stored) }] : []
  })
}

export function unsentSaves(): PendingSave[] {
  return storedSaves().filter(({ refusal }) => refusal === undefined)
}

export function refusedSaves(): PendingSave[] {
  return storedSaves().filter(({ refusal }) => refusal !== undefined)
}

/** Traces that are finished here, though the server does not know yet. */
export function finishedTraces(): Set<string> {
  const finished = new Set<string>()
  for (const { work } of unsentSaves()) {
    if (work.kind === 'undo' || work.kind === 'take-back') finished.delete(work.traceId)
    else for (const traceId of tracesOf(work)) finished.add(traceId)
  }
  return finished
}

/** Why the unsent saves are stuck, if they are. */
export function sendingError(): unknown {
  return failure?.error
}

export function discardSave(key: string): void {
  localStorage.removeItem(key)
  announce()
}

/** After an expired sign-in, the cookie may be someone else's. */
async function checkUser(): Promise<void> {
  const { user } = await api.get<Me>('/api/v1/me')
  if (user.id !== currentUser().id) throw new ApiError(401, 'other_user', flowStrings.otherUser)
}

async function sendInOrder(): Promise<void> {
  for (let [save] = unsentSaves(); save; [save] = unsentSaves()) {
    if (failure) await checkUser()
    try {
      await sendWork(save.work)
      localStorage.removeItem(save.key)
    } catch (error) {
      if (!isRefusal(error)) throw error
      store({ ...save, refusal: messageOf(error) })
    }
    failure = undefined
    announce()
  }
  failure = undefined
}

function retryLater(error: unknown): void {
  const count = failure?.count ?? 0
  failure = { error, count: count + 1 }
  clearTimeout(retry)
  retry = window.setTimeout(
    () => void sendPending(),
    Math.min(FIRST_RETRY_MS * 2 ** count, LONGEST_RETRY_MS),
  )
  announce()
}

/** Resolves when everything is sent or a try has failed. Never rejects. */
export function sendPending(): Promise<void> {
  // One tab sends at a time. Browsers have no locks on plain HTTP, where a repeat is harmless.
  const send = () =>
    isSecureContext ? navigator.locks.request(prefix(), sendInOrder) : sendInOrder()
  sending = sending.then(send).catch(retryLater)
  return sending
}

/** Throws if the browser cannot store it. It replaces a refused save of the same trace. */
export function queueSave(work: Work): void {
  const latest = Number.parseInt(storedKeys().at(-1)?.slice(prefix().length) ?? '0')
  const order = Math.max(Date.now(), latest + 1)
  store({ key: `${prefix()}${order}.${work.traceId}`, work })
  for (const refused of refusedSaves()) {
    if (refused.work.traceId === work.traceId) localStorage.removeItem(refused.key)
  }
  announce()
  void sendPending()
}

/** Fires for other tabs' saves too. Returns a function that stops listening. */
export function onPendingChange(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

addEventListener('storage', ({ key }) => {
  if (key?.startsWith(prefix())) announce()
})
addEventListener('online', () => void sendPending())
onLeaving(sendPending)
