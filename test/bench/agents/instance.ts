import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { administer, freshDatabase } from '../../support/database.js'
import { startBenchServer } from '../scale/start.js'

/** Gives `work` a checkout's built server on an empty database, which that checkout migrates. */
export async function withInstance({ checkout, engine, replicas = 1 }, work) {
  const main = resolve(checkout, 'dist/server/main.js')
  const database = await freshDatabase(engine.url, { migrated: false })
  const servers = []
  try {
    while (servers.length < replicas) {
      servers.push(await startBenchServer(database.env, [main, 'serve']))
    }
    return await work({
      ...servers[0],
      main,
      urls: servers.map(({ url }) => url),
      settle: () => settle(servers),
      diskBytes: () => diskBytes(database.env),
      peakMegabytes: () => servers.map(({ pid }) => peakMegabytes(pid)).join(' + '),
    })
  } finally {
    await Promise.all(servers.map((server) => server.stop('SIGKILL')))
    await database.remove()
  }
}

async function settle(servers) {
  for (const { api } of servers) {
    while ((await api('GET', '/readyz')).body.backlog !== 0) await pause(50)
  }
}

/** Tables, indexes and dead rows. The write-ahead log is left out, as it is reused. */
async function diskBytes({ DATABASE_URL, TELLBACK_DATA_DIR }) {
  if (DATABASE_URL) {
    const { rows } = await administer(DATABASE_URL, 'SELECT pg_database_size(current_database())')
    return Number(rows[0].pg_database_size)
  }
  return readdirSync(TELLBACK_DATA_DIR, { recursive: true, encoding: 'utf8' })
    .filter((path) => !path.includes('pg_wal'))
    .map((path) => statSync(join(TELLBACK_DATA_DIR, path), { throwIfNoEntry: false })?.size ?? 0)
    .reduce((sum, size) => sum + size, 0)
}

/** The most that the process has held since it started. Sampling would miss a short peak. */
function peakMegabytes(pid) {
  if (process.platform !== 'linux') return 'unknown'
  const [, kibibytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))
  return Math.round((Number(kibibytes) * 1024) / 1e6)
}
