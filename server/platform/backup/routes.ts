import { randomBytes } from 'node:crypto'
import { PassThrough } from 'node:stream'
import { finished } from 'node:stream/promises'
import type { Context } from '../context.js'
import { hasBearerToken } from '../http/bearer.js'
import { HttpProblem } from '../http/problem.js'
import { route } from '../http/route.js'
import { auditBackup } from './audit-backup.js'
import { BACKUP_PATH, writeServerNote } from './server-note.js'
import { transactionSnapshot } from './snapshot.js'
import { stepwiseSnapshot } from './stepwise-snapshot.js'
import { writeBackup } from './write-backup.js'

/** Serves backups to whoever can read the data directory, with a token that ends with the process. */
export function backupEndpoint({ config, db, clock, log }: Context) {
  const token = randomBytes(32).toString('hex')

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
      const takeSnapshot = db.engine === 'embedded' ? stepwiseSnapshot : transactionSnapshot
      // The reply ends last, so that the command returns with the backup in the audit log.
      const output = new PassThrough()
      output.pipe(response.type('application/gzip'), { end: false })
      response.once('close', () => output.destroy())
      await writeBackup(await takeSnapshot(db.pool), config, clock.now(), output)
      await finished(output)
      await auditBackup(db.pool, clock.now(), log)
      log.info('Made a backup')
      response.end()
    },
  })

  function announce(url: string) {
    if (db.engine === 'embedded') writeServerNote(config.dataDir, { url, token })
  }

  return { route: backupRoute, announce }
}
