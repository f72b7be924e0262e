import { DAY_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { holdOffJobs } from '../../../platform/jobs/run-batch.js'
import { readSettings } from '../../../platform/settings.js'
import { undrawnSince } from '../../runs/index.js'
import { expire } from './expire.js'
import { RETENTION_SETTINGS, TRACES_AT_ONCE } from './settings.js'
import { dueStragglers, surplusStragglers } from './stragglers.js'
import { isBehind, unremarkableTurns } from './tail-sampling.js'
import { nextArrivals, skipArrivals } from './walk.js'

export const SWEEP_INTERVAL_MS = MINUTE_MS

/** Expires about one batch of what is due. True if there may be more. */
export async function sweep(context: Context, sql: Sql): Promise<boolean> {
  // A trace that was being built from its spans would get its text back.
  await holdOffJobs(sql, 'normalize')
  await holdOffJobs(sql, 'derive')
  const now = context.clock.now()
  const projects = await sql.query<{ id: number }>('SELECT id FROM "Project" ORDER BY id')
  let seen = 0
  for (const { id } of projects.rows) {
    for await (const { looked, due } of batchesOf(context, sql, id, now)) {
      await expire(sql, id, due, now)
      seen += looked
      if (seen >= TRACES_AT_ONCE) return true
    }
  }
  return false
}

async function* batchesOf({ config }: Context, sql: Sql, projectId: number, now: Date) {
  const settings = await readSettings(sql, RETENTION_SETTINGS, projectId)
  const ago = (ms: number) => new Date(now.getTime() - ms)
  const all = (keys: string[]) => ({ looked: keys.length, due: keys })
  const cutoff = ago(settings.days * DAY_MS)
  // The install check remembers the latest trace ids.
  await sql.query('DELETE FROM "WidgetNote" WHERE "projectId" = $1 AND at < $2', [
    projectId,
    cutoff,
  ])

  yield all(await nextArrivals(sql, projectId, 'traces', cutoff))
  yield all(await nextArrivals(sql, projectId, 'spans', cutoff))
  yield all(await dueStragglers(sql, projectId, cutoff, now))
  yield all(await surplusStragglers(sql, projectId, settings.mostWaiting, now))

  // Abandonment shows only after its grace period.
  const heldSince = ago(
    Math.max(settings.holdMinutes * MINUTE_MS, config.abandonGraceMs + MINUTE_MS),
  )
  if (!settings.tailSampling || (await isBehind(sql, heldSince))) return
  // A judge that drew only from what tail sampling keeps would see mostly failures.
  const undrawn = await undrawnSince(sql, projectId)
  const quietSince = undrawn && undrawn < heldSince ? undrawn : heldSince
  const keys = await nextArrivals(sql, projectId, 'sampling', quietSince)
  yield { looked: keys.length, due: await unremarkableTurns(sql, keys, quietSince, settings) }
}

/** Tail sampling applies to what arrives after it is switched on. */
export function startSampling({ db, clock }: Context, projectId: number): Promise<void> {
  return skipArrivals(db.pool, projectId, 'sampling', clock.now())
}
