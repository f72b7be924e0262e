import type { Logger } from 'pino'
import { StartError } from '../start-error.js'
import { watchForHangs } from './hang-watch.js'
import { createPool } from './pool.js'
import type { Engine, Sql } from './types.js'

export async function openPostgresql(url: string, log: Logger): Promise<Engine> {
  const options = {
    connectionString: url,
    application_name: 'tellback',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  }
  const watch = watchForHangs(options, log)
  const pool = createPool({ ...options, stream: watch.stream }, log)
  const close = () => pool.end().finally(() => watch.stop())
  try {
    await requireUtf8(pool)
  } catch (error) {
    await close()
    const { host, pathname } = new URL(url)
    // A name with several addresses fails with a code and an empty message.
    const { message, code } = error as NodeJS.ErrnoException
    throw new StartError(
      `Cannot use PostgreSQL at ${host}${pathname}: ${message || code}. Check DATABASE_URL.`,
    )
  }
  return { engine: 'postgresql', pool, close }
}

/** Another encoding would start, and then fail on the first user who writes outside it. */
async function requireUtf8(sql: Sql) {
  const { rows } = await sql.query<{ server_encoding: string }>('SHOW server_encoding')
  const encoding = rows[0]?.server_encoding
  if (encoding !== 'UTF8') throw new Error(`the database's encoding is ${encoding}, not UTF8`)
}
