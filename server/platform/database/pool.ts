import pg from 'pg'
import type { Logger } from 'pino'

/** A pool that outlives its connections, and whose sessions suit Prisma. */
export function createPool(options: pg.PoolConfig, log: Logger): pg.Pool {
  const pool = new pg.Pool({
    ...options,
    async onConnect(client) {
      // Whoever holds a lost connection hears through a rejected query. Unheard, it would crash.
      client.on('error', () => {})
      // Prisma writes times with no offset and ignores the offset that it reads.
      const times = "SET TIME ZONE 'UTC'; SET DateStyle = 'ISO'"
      // On a large table, compiling a claim takes half a second, and running it 2 ms.
      await client.query(`${times}; SET jit = off`)
    },
  })
  pool.on('error', (error) => log.warn({ reason: error.message }, 'Lost a database connection'))
  reclaimLostConnections(pool)
  return pool
}

/**
 * Socket.IO's adapter never gives back a connection that it has lost. Each outage would cost the
 * pool a place for good, and the pool could never close.
 */
function reclaimLostConnections(pool: pg.Pool): void {
  const borrowed = new WeakSet<pg.PoolClient>()
  pool.on('acquire', (client) => borrowed.add(client))
  pool.on('release', (_error, client) => borrowed.delete(client))
  pool.on('connect', (client) => {
    client.once('end', () => {
      if (!borrowed.has(client)) return
      client.release(true)
      // Other borrowers do give it back, and a second release would throw.
      client.release = () => {}
    })
  })
}
