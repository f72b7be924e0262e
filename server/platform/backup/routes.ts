import { randomBytes, randomUUID } from 'node:crypto'
import { createReadStream, createWriteStream, mkdirSync, rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Context } from '../context.js'
import { hasBearerToken } from '../http/bearer.js'
import { HttpProblem } from '../http/problem.js'
import { route } from '../http/route.js'
import { auditBackup } from './audit-backup.js'
import { BACKUP_PATH, writeServerNote } from './server-note.js'
import { writeBackup } from './write-backup.js'

/** Serves backups to whoever can read the data directory, with a token that ends with the process. */
export function backupEndpoint({ config, db, clock, log }: Context) {
  const token = randomBytes(32).toString('hex')
  const spoolFolder = join(config.dataDir, 'backup-spool')

  const backupRoute = route({
    method: 'post',
    path: BACKUP_PATH,
    summary: 'Back up the embedded database, for `tellback backup` on the same machine',
    rule: 'open',
    async handle({ request, response }) {
      if (!hasBearerToken(request, token)) {
        const detail = "Run `tellback backup` on the server's machine. No key can make a backup."
        throw new HttpProblem(401, 'unauthorized', detail)
      }
      // Spooled, so that a slow reader never holds the engine's only connection.
      mkdirSync(spoolFolder, { recursive: true, mode: 0o700 })
      const spool = join(spoolFolder, randomUUID())
      try {
        await writeBackup(db.pool, config, clock.now(), createWriteStream(spool, { mode: 0o600 }))
        await auditBackup(db.pool, clock.now(), log)
        log.info('Made a backup')
        await pipeline(createReadStream(spool), response.type('application/gzip'))
      } finally {
        await rm(spool, { force: true })
      }
    },
  })

  function announce(url: string) {
    if (db.engine !== 'embedded') return
    // A crash may have left a copy, which erasure and retention would not reach.
    rmSync(spoolFolder, { recursive: true, force: true })
    writeServerNote(config.dataDir, { url, token })
  }

  return { route: backupRoute, announce }
}
