import { LRUCache } from 'lru-cache'
import type { AuditEntry } from '../contract/privacy.js'
import { MINUTE_MS } from './clock.js'
import type { Context } from './context.js'
import type { Models, Sql } from './database/types.js'
import type { ProjectCaller } from './http/route.js'

const TRACE_OPENED = 'trace.open'
const REOPEN_MS = 10 * MINUTE_MS

/** The log outlives retention and erasure, so it takes no end user's text or id. */
export interface Deed {
  action: string
  subject: string
  detail?: AuditEntry['detail']
}

export type Auditor = (caller: ProjectCaller, deed: Deed) => Promise<void>

export function actorOf({ member, keyName }: ProjectCaller): string {
  return member?.email ?? `key: ${keyName}`
}

/** Pass a transaction to commit the entry together with the deed. */
export async function recordAudit(
  store: Sql | Models,
  { detail = {}, ...entry }: Deed & { projectId: number; actor: string; at: Date },
): Promise<void> {
  if ('auditEntry' in store) {
    await store.auditEntry.create({ data: { ...entry, detail } })
    return
  }
  await store.query(
    `INSERT INTO "AuditEntry" ("projectId", at, actor, action, subject, detail)
     VALUES ($1, $2, $3, $4, $5, $6::jsonb)`,
    [entry.projectId, entry.at, entry.actor, entry.action, entry.subject, JSON.stringify(detail)],
  )
}

export function recordDeed(
  { db, clock }: Context,
  caller: ProjectCaller,
  deed: Deed,
): Promise<void> {
  const { projectId } = caller
  return recordAudit(db.prisma, { ...deed, projectId, actor: actorOf(caller), at: clock.now() })
}

/** The `audit` field of a route that shows the trace in its path. */
export function traceOpened({ params }: { params: { id: string } }): Deed {
  return { action: TRACE_OPENED, subject: params.id }
}

/** Records for the routes that have an `audit` field. */
export function auditor(context: Context): Auditor {
  const openedAt = new LRUCache<string, number>({ max: 50_000 })

  // Review does not wait for the entry.
  function recordOpening(caller: ProjectCaller, deed: Deed): void {
    const opening = JSON.stringify([caller.projectId, actorOf(caller), deed.subject])
    const now = context.clock.now().getTime()
    if (now - (openedAt.get(opening) ?? 0) < REOPEN_MS) return
    openedAt.set(opening, now)
    recordDeed(context, caller, deed).catch((error: unknown) => {
      openedAt.delete(opening)
      context.log.error({ err: error }, 'the opening of a trace was not recorded')
    })
  }

  return async (caller, deed) =>
    deed.action === TRACE_OPENED ? recordOpening(caller, deed) : recordDeed(context, caller, deed)
}
