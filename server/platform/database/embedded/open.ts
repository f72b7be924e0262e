import type { Logger } from 'pino'
import { StartError } from '../../start-error.js'
import { createPool } from '../pool.js'
import type { Engine } from '../types.js'
import { prepareFolder } from './folder.js'
import { scheduleHousekeeping } from './housekeeping.js'
import { lockDataDir } from './lock.js'
import { PreparingClient } from './preparing-client.js'
import { workerSocket } from './socket.js'
import { superviseThread } from './supervise.js'
import type { Thread } from './thread.js'

export interface Embedded extends Engine {
  thread(): Promise<Thread>
}

export async function openEmbedded(dataDir: string, log: Logger): Promise<Embedded> {
  const unlock = await lockDataDir(dataDir)
  const supervisor = await startEngine(dataDir, log).catch((error: Error) => {
    unlock()
    if (error instanceof StartError) throw error
    throw new StartError(`Cannot open the embedded database in ${dataDir}: ${error.message}`)
  })
  const pool = createPool(
    {
      Client: PreparingClient,
      stream: () => workerSocket(async () => (await supervisor.thread()).worker),
      // The engine has one session. A second connection would share the first one's transaction.
      max: 1,
      idleTimeoutMillis: 0,
      user: 'postgres',
      database: 'postgres',
      ssl: false,
    },
    log,
  )
  const stopHousekeeping = scheduleHousekeeping(pool, log)
  return {
    engine: 'embedded',
    pool,
    thread: () => supervisor.thread(),
    async close() {
      await stopHousekeeping()
      await pool.end()
      await supervisor.stop()
      unlock()
    },
  }
}

async function startEngine(dataDir: string, log: Logger) {
  const supervisor = superviseThread(await prepareFolder(dataDir), log)
  await supervisor.thread()
  return supervisor
}
