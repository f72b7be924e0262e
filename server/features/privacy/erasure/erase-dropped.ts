import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { enqueue, type JobEntries } from '../../../platform/jobs/enqueue.js'
import type { JobHandler } from '../../../platform/jobs/run-batch.js'
import { conversationKeyOf } from '../../traces/index.js'
import { addTombstones, holdOffWriters } from './erase-keys.js'
import { keysOfConversations, withAliases } from './find-keys.js'

type Dropped = JobEntries['erase-dropped']

/** SQL that is true if the traces that meet the condition include one of a user who stays. */
const hasOtherUser = (condition: string) => `EXISTS (
  SELECT FROM "Trace" trace WHERE ${condition} AND "userHash" IS NOT NULL
    AND NOT EXISTS (SELECT FROM "Tombstone" stone WHERE stone.key = trace."userHash"::uuid) OFFSET 0)`

// No admin has seen a preview of this, so an id that another user shares is spared.
const UNERASED = `
  SELECT "projectId", "traceKey",
    CASE WHEN NOT ${hasOtherUser('"conversationKey" = dropped.conversation')}
         THEN "conversationId" END AS "conversationId"
  FROM jsonb_to_recordset($1::jsonb)
    AS dropped("projectId" int, "traceKey" uuid, "conversationId" text, conversation uuid)
  WHERE NOT EXISTS (SELECT FROM "Tombstone" WHERE key = dropped."traceKey")
    AND NOT ${hasOtherUser('trace.key = dropped."traceKey"')}`

async function unerased(sql: Sql, entries: Dropped[]): Promise<Dropped[]> {
  const given = entries.map((entry) => ({
    ...entry,
    conversation:
      entry.conversationId && conversationKeyOf(entry.projectId, 'backend', entry.conversationId),
  }))
  return (await sql.query<Dropped>(UNERASED, [JSON.stringify(given)])).rows
}

/** Feedback names no user, so only the trace that ingest dropped tells whose it is. */
export function eraseDroppedJob(context: Context): JobHandler<Dropped> {
  return async (sql, entries) => {
    const dropped = await unerased(sql, entries)
    if (dropped.length > 0) await holdOffWriters(sql)
    const projectIds = new Set(dropped.map(({ projectId }) => projectId))
    for (const projectId of projectIds) {
      const own = dropped.filter((entry) => entry.projectId === projectId)
      const ids = own.flatMap(({ conversationId }) => conversationId ?? [])
      const others = await keysOfConversations(sql, projectId, ids)
      const keys = await withAliases(sql, [...own.map(({ traceKey }) => traceKey), ...others])
      await addTombstones(sql, keys)
      const work = keys.map((key) => ({ projectId, key }))
      await enqueue(sql, 'erase', work, context.clock.now())
    }
    return context.jobs.wake
  }
}
