import { PrismaPg } from '@prisma/adapter-pg'
import pg from 'pg'
import type { Logger } from 'pino'
import { PrismaClient } from '../../generated/prisma/client.js'
import { dropLeftSnapshots } from '../backup/stepwise-snapshot.js'
import type { Config } from '../config.js'
import { StartError } from '../start-error.js'
import { openEmbedded } from './embedded/open.js'
import { migrate } from './migrate.js'
import { openPostgresql } from './postgresql.js'
import type { Database, Engine } from './types.js'

type Location = Pick<Config, 'databaseUrl' | 'dataDir'>

/** PostgreSQL when there is a URL, else the embedded engine. */
export function openEngine({ databaseUrl, dataDir }: Location, log: Logger): Promise<Engine> {
  return databaseUrl ? openPostgresql(databaseUrl, log) : openEmbedded(dataDir, log)
}

/** It comes back migrated. */
export async function openDatabase(config: Location, log: Logger): Promise<Database> {
  const opened = await openEngine(config, log)
  try {
    if (opened.engine === 'embedded') await dropLeftSnapshots(opened.pool)
    await migrate(opened.pool)
  } catch (error) {
    await opened.close()
    if (!(error instanceof pg.DatabaseError)) throw error
    throw new StartError(`Cannot create Tellback's tables: ${error.message}. Nothing was changed.`)
  }
  const prisma = new PrismaClient({
    adapter: new PrismaPg(opened.pool),
    // A transaction may have to queue behind a burst of ingest; the default gives up in 2 s.
    transactionOptions: { maxWait: 15_000, timeout: 30_000 },
  })
  return {
    engine: opened.engine,
    pool: opened.pool,
    prisma,
    async close() {
      await prisma.$disconnect()
      await opened.close()
    },
  }
}
