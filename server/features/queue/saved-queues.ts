import type { SavedQueueFilter } from '../../contract/saved-queues.js'
import type { Sql } from '../../platform/database/types.js'
import type { Candidate } from './candidate.js'

export interface QueueRule {
  id: number
  filter: SavedQueueFilter
}

export async function readQueueRules(sql: Sql, projectId: number): Promise<QueueRule[]> {
  const { rows } = await sql.query<QueueRule>(
    'SELECT id, filter FROM "SavedQueue" WHERE "projectId" = $1 ORDER BY id',
    [projectId],
  )
  return rows
}

/** The saved queues to which a trace's item belongs. */
export function queuesOf(candidate: Candidate, reasons: string[], queues: QueueRule[]): number[] {
  const kinds = [...reasons, ...candidate.observation.signals.map(({ kind }) => kind)]
  const hasSignal = ({ signals }: SavedQueueFilter) =>
    signals.length === 0 || signals.some((kind) => kinds.includes(kind))
  return queues
    .filter(({ id, filter }) => candidate.fittingQueues.includes(id) && hasSignal(filter))
    .map(({ id }) => id)
}
