import type { Server, Socket } from 'socket.io'
import type { Role } from '../contract/access.js'
import {
  holding,
  type ClientEvents,
  type Presence,
  type ServerEvents,
} from '../contract/realtime.js'
import { MINUTE_MS } from './clock.js'

const RENEW_MS = MINUTE_MS

export interface SocketData {
  projectId: number
  userId: string
  role: Role
  name: string
  email: string
  traceIds: string[]
  current: string | null
}

interface ReplicaEvents {
  'keys-changed': () => void
}

export type Io = Server<ClientEvents, ServerEvents, ReplicaEvents, SocketData>
type MemberSocket = Socket<ClientEvents, ServerEvents, ReplicaEvents, SocketData>

export interface LeaseKeeper {
  renew(tab: SocketData): Promise<void>
  shorten(tab: SocketData): Promise<void>
}

export const roomOf = (projectId: number) => `project:${projectId}`
export const tabsOf = (projectId: number, userId: string) => `member:${projectId}:${userId}`

/** Everyone in a project, on any replica. A member with several tabs counts once. */
export async function readPresence(io: Io, projectId: number): Promise<Presence> {
  const people = new Map<string, Presence['people'][number]>()
  for (const { data } of await io.in(roomOf(projectId)).fetchSockets()) {
    const { name, email, current } = data
    people.set(email, { name, email, traceId: current ?? people.get(email)?.traceId ?? null })
  }
  return { online: people.size, people: [...people.values()] }
}

interface Surroundings {
  leases: LeaseKeeper
  /** Runs work after a delay, unless the server closes first. */
  later: (name: string, delayMs: number, work: () => unknown) => void
  onChange: () => void
}

/** Keeps a tab's leases while its socket lives, and for a little longer, in case it comes back. */
export function followHolder(socket: MemberSocket, { leases, later, onChange }: Surroundings) {
  const { data } = socket
  const renew = () => later(`${socket.id}:renew`, 0, () => leases.renew(data))
  const renewal = setInterval(renew, RENEW_MS)

  socket.on('holding', (sent) => {
    const held = holding.safeParse(sent).data
    if (!held || data.role === 'viewer') return
    Object.assign(data, held)
    onChange()
  })
  socket.on('disconnect', () => {
    clearInterval(renewal)
    if (data.traceIds.length > 0) later(`${socket.id}:shorten`, 0, () => leases.shorten(data))
    onChange()
  })
}
