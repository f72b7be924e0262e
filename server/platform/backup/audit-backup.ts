import type { Logger } from 'pino'
import { recordAudit } from '../audit.js'
import type { Sql } from '../database/types.js'

const BACKUP = { actor: 'tellback backup', action: 'instance.backup', subject: '' }

/** A backup holds every project, so each one's log gets the entry. */
export async function auditBackup(sql: Sql, at: Date, log: Logger): Promise<void> {
  try {
    const { rows } = await sql.query<{ id: number }>('SELECT id FROM "Project"')
    for (const { id } of rows) await recordAudit(sql, { ...BACKUP, projectId: id, at })
  } catch (error) {
    // A read-only or full database must still be able to give a backup.
    log.warn({ err: error }, 'the backup was made, but is not in the audit log')
  }
}
