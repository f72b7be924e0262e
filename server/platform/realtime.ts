import type { IncomingHttpHeaders, Server as HttpServer } from 'node:http'
import { createAdapter } from '@socket.io/postgres-adapter'
import type { Logger } from 'pino'
import { Server } from 'socket.io'
import type { Role } from '../contract/access.js'
import type { Topic } from '../contract/realtime.js'
import type { Database } from './database/types.js'
import {
  followHolder,
  readPresence,
  roomOf,
  tabsOf,
  type Io,
  type LeaseKeeper,
} from './presence.js'

/** However busy ingest is, a console hears about a topic at most this often. */
const QUIET_MS = 200

type Authorize = (
  headers: IncomingHttpHeaders,
  projectId: number,
) => Promise<{ id: string; role: Role; name: string; email: string } | null>

export type Realtime = ReturnType<typeof createRealtime>

export function createRealtime(db: Database, log: Logger) {
  const io: Io = new Server({
    serveClient: false,
    // Long polling would need sticky routing between replicas.
    transports: ['websocket'],
    maxHttpBufferSize: 16_384,
  })
  const warn = (error: unknown) => log.warn({ err: error }, 'a live update was not sent')
  if (db.engine === 'postgresql') io.adapter(createAdapter(db.pool, { errorHandler: warn }))

  const pending = new Map<string, NodeJS.Timeout>()
  let closed = false

  function later(name: string, delayMs: number, send: () => unknown): void {
    if (closed || pending.has(name)) return
    const timer = setTimeout(() => {
      pending.delete(name)
      Promise.resolve().then(send).catch(warn)
    }, delayMs)
    pending.set(name, timer)
  }

  function announcePresence(projectId: number): void {
    later(`${projectId}:presence`, QUIET_MS, async () => {
      io.to(roomOf(projectId)).emit('presence', await readPresence(io, projectId))
    })
  }

  return {
    attach(server: HttpServer, authorize: Authorize, leases: LeaseKeeper): void {
      io.use((socket, next) => {
        const projectId = Number(socket.handshake.auth.projectId)
        const admit = async () => {
          const member = projectId > 0 && (await authorize(socket.handshake.headers, projectId))
          if (!member) return new Error('Sign in as a member of this project')
          socket.data = {
            projectId,
            userId: member.id,
            role: member.role,
            name: member.name,
            email: member.email,
            traceIds: [],
            current: null,
          }
          return undefined
        }
        admit().then(next, () => next(new Error('The server could not check the sign-in')))
      })
      io.on('connection', (socket) => {
        const { projectId, userId, role } = socket.data
        void socket.join([roomOf(projectId), tabsOf(projectId, userId)])
        // A member removed during the handshake was not yet in the room that was emptied.
        later(`${socket.id}:recheck`, 0, async () => {
          const member = await authorize(socket.handshake.headers, projectId)
          if (member?.role !== role) socket.disconnect(true)
        })
        announcePresence(projectId)
        followHolder(socket, { leases, later, onChange: () => announcePresence(projectId) })
      })
      io.attach(server)
    },

    changed(projectId: number, topic: Topic): void {
      later(`${projectId}:${topic}`, QUIET_MS, () =>
        io.to(roomOf(projectId)).emit('changed', topic),
      )
    },

    /** On every replica. Someone who is still a member connects again, with their new role. */
    disconnectMember(projectId: number, userId: string): void {
      io.in(tabsOf(projectId, userId)).disconnectSockets(true)
    },

    announceKeysChanged(): void {
      if (db.engine === 'postgresql') io.serverSideEmit('keys-changed')
    },

    /** Hears the other replicas. */
    onKeysChanged(listener: () => void): void {
      io.on('keys-changed', listener)
    },

    /** Also closes the HTTP server, once its requests are answered. */
    async close(): Promise<void> {
      closed = true
      for (const timer of pending.values()) clearTimeout(timer)
      await io.close()
    },
  }
}
