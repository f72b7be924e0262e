import { Socket } from 'node:net'
import pg from 'pg'
import type { Logger } from 'pino'

const BEAT_MS = 1000
/** Counted in beats and not in time, so that a pause of this process is not taken for a hang. */
const MOST_MISSED_BEATS = 4

/**
 * A server that hangs closes no connection, so its queries would wait for ever. A time limit on
 * them would also end honest long work. Instead one more connection asks for a sign of life, and
 * while none comes, every connection is cut, as if the server were away.
 */
export function watchForHangs(options: pg.PoolConfig, log: Logger) {
  const sockets = new Set<Socket>()
  let isHung = false
  let isAsking = false
  let missed = 0

  function openSocket(): Socket {
    const socket = new Socket()
    sockets.add(socket)
    return socket.once('close', () => sockets.delete(socket))
  }

  function cutAll(): void {
    for (const socket of sockets) socket.destroy()
  }

  const probe = new pg.Pool({ ...options, max: 1, stream: openSocket })
  probe.on('error', () => {})

  async function ask(): Promise<void> {
    isAsking = true
    missed = 0
    // A refusal is a sign of life too, and reaches each caller by itself.
    await probe.query('SELECT 1').catch(() => {})
    if (missed < MOST_MISSED_BEATS) isHung = false
    isAsking = false
  }

  const timer = setInterval(() => {
    if (!isAsking) return void ask()
    missed += 1
    if (missed < MOST_MISSED_BEATS) return
    if (!isHung) log.error('PostgreSQL does not answer. Requests get 503 until it does')
    isHung = true
    cutAll()
  }, BEAT_MS).unref()

  return {
    /** The `stream` option of the pool to watch. */
    stream: (): Socket => {
      const socket = openSocket()
      if (isHung) setImmediate(() => socket.destroy())
      return socket
    },
    /** Call it once the watched pool has ended. */
    async stop(): Promise<void> {
      clearInterval(timer)
      const ended = probe.end()
      if (isAsking) cutAll()
      await ended
    },
  }
}
