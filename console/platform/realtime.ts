import { io, type Socket } from 'socket.io-client'
import type {
  ClientEvents,
  Presence,
  ServerEvents,
  SocketAuth,
  Topic,
} from '../../server/contract/realtime.js'
import { currentProject, refreshSession } from './session.js'

type Holding = Parameters<ClientEvents['holding']>[0]
type Connection = Socket<ServerEvents, ClientEvents>

const REFUSED_RETRY_MS = 10_000

const changeListeners = new Set<{ topic: Topic; listener: () => void }>()
const presenceListeners = new Set<(presence: Presence | null) => void>()

let socket: Connection | undefined
let present: Presence | null = null
let holding: Holding = { traceIds: [], current: null }

function announceChange(changed?: Topic): void {
  for (const { topic, listener } of changeListeners) {
    if (changed === undefined || changed === topic) listener()
  }
}

function announcePresence(presence: Presence | null): void {
  present = presence
  for (const listener of presenceListeners) listener(presence)
}

function connect(): Connection {
  const auth: SocketAuth = { projectId: currentProject().id }
  const opened: Connection = io({ transports: ['websocket'], auth })
  opened.on('changed', announceChange)
  opened.on('presence', announcePresence)
  opened.on('connect', () => opened.emit('holding', holding))
  // Anything may have changed while there was no connection, before the first one too.
  opened.on('connect', () => announceChange())
  opened.on('connect', () => void refreshSession())
  opened.on('disconnect', (reason) => {
    announcePresence(null)
    // The member's role changed, or they were removed.
    if (reason === 'io server disconnect') opened.connect()
  })
  // socket.io retries a lost connection by itself, but not one that the server refused.
  opened.on('connect_error', () => {
    if (opened.active) return
    void refreshSession()
    setTimeout(() => opened.connect(), REFUSED_RETRY_MS)
  })
  return opened
}

/** The server drops a member's socket when their role changes, so every page keeps one. */
export function stayConnected(): void {
  socket ??= connect()
}

/** Also fires on connecting and reconnecting. Returns a function that stops listening. */
export function onChanged(topic: Topic, listener: () => void): () => void {
  stayConnected()
  const entry = { topic, listener }
  changeListeners.add(entry)
  return () => changeListeners.delete(entry)
}

/** Who has the project open, or null without a connection. Fires at once too. */
export function onPresence(listener: (presence: Presence | null) => void): () => void {
  stayConnected()
  presenceListeners.add(listener)
  listener(present)
  return () => presenceListeners.delete(listener)
}

export function isLive(): boolean {
  return socket?.connected ?? false
}

/** The server renews these leases while the socket lives, and tells others the current trace. */
export function announceHolding(change: Partial<Holding>): void {
  const before = JSON.stringify(holding)
  holding = { ...holding, ...change }
  if (socket?.connected && JSON.stringify(holding) !== before) socket.emit('holding', holding)
}
