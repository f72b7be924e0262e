import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { open, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { Logger } from 'pino'
import { request } from 'undici'
import { systemClock } from '../clock.js'
import type { Config } from '../config.js'
import { lockDataDir } from '../database/embedded/lock.js'
import { openEmbedded } from '../database/embedded/open.js'
import { openPostgresql } from '../database/postgresql.js'
import type { Engine } from '../database/types.js'
import { StartError } from '../start-error.js'
import { auditBackup } from './audit-backup.js'
import type { Counts } from './format.js'
import { verifyBackup } from './read-backup.js'
import { BACKUP_PATH, readServerNote, type ServerNote } from './server-note.js'
import { transactionSnapshot } from './snapshot.js'
import { writeBackup } from './write-backup.js'

/** `path` changes only once the new backup is on disk and has been read back whole. */
export async function backUp(path: string, config: Config, log: Logger): Promise<Counts> {
  const draft = `${path}.${randomUUID()}.partial`
  try {
    const file = await open(draft, 'wx', 0o600)
    const output = file.createWriteStream({ flush: true })
    await copyDatabase(config, log, output).finally(() => output.destroy())
    const { counts } = await verifyBackup(draft)
    await rename(draft, path)
    return counts
  } catch (error) {
    await rm(draft, { force: true })
    if (error instanceof StartError) throw error
    throw new StartError(`Cannot back up to ${path}: ${(error as Error).message}.`)
  }
}

async function copyDatabase(config: Config, log: Logger, output: Writable) {
  const { databaseUrl, dataDir } = config
  // The engine is opened without migrating: a backup made before an upgrade must keep the old schema.
  async function copyFrom(engine: Engine) {
    try {
      await writeBackup(await transactionSnapshot(engine.pool), config, systemClock.now(), output)
      await auditBackup(engine.pool, systemClock.now(), log)
    } finally {
      await engine.close()
    }
  }

  if (databaseUrl) return copyFrom(await openPostgresql(databaseUrl, log))
  if (!existsSync(join(dataDir, 'pglite'))) {
    throw new StartError(`There is no database in ${dataDir}. Give --data-dir or DATABASE_URL.`)
  }
  const note = readServerNote(dataDir)
  if (note && (await isLocked(dataDir))) return askServer(note, output)
  return copyFrom(await openEmbedded(dataDir, log))
}

async function isLocked(dataDir: string): Promise<boolean> {
  const unlock = await lockDataDir(dataDir).catch(() => undefined)
  unlock?.()
  return !unlock
}

async function askServer({ url, token }: ServerNote, output: Writable) {
  const { statusCode, body } = await request(url + BACKUP_PATH, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
  })
  if (statusCode !== 200) throw new Error(`${url} answered ${statusCode}: ${await body.text()}`)
  await pipeline(body, output)
}
