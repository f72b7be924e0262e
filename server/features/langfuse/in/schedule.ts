import * as z from 'zod'
import { DAY_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Sql } from '../../../platform/database/types.js'
import { readSettings } from '../../../platform/settings.js'
import { connectedProjects, LANGFUSE_SETTINGS } from '../connection.js'
import { ask, type Wish } from './entries.js'

export const SCHEDULE_INTERVAL_MS = MINUTE_MS
/** Langfuse's longest ingestion delay, and as much again for a long trace. */
const LATE_MS = 30 * MINUTE_MS

/** Where each kind of pull has been asked up to, in epoch milliseconds. */
const WATERMARKS = { name: 'langfuse-watermarks', schema: z.record(z.string(), z.number()) }

const PULLS = {
  'follow-traces': (now: number, mark?: number) =>
    mark && now < mark + 5 * MINUTE_MS ? null : { from: (mark ?? now) - LATE_MS, to: now },
  'fetch-scores': (now: number, mark?: number) =>
    mark && now < mark + 10 * MINUTE_MS
      ? null
      : { from: mark ? mark - LATE_MS : now - 30 * DAY_MS, to: now },
  // Days do not overlap, so each is drawn only when all of it has arrived.
  'sample-traces'(now: number, mark = now - LATE_MS - DAY_MS) {
    return mark + DAY_MS > now - LATE_MS ? null : { from: mark, to: mark + DAY_MS }
  },
}

export function windowWish(projectId: number, kind: string, from: number, to: number): Wish {
  const payload = { from: new Date(from).toISOString(), to: new Date(to).toISOString() }
  return { projectId, kind, key: 'scheduled', payload, urgency: 'background' }
}

/** A window is queued in the transaction that moves its watermark, and stays until it is read. */
export async function schedulePulls(sql: Sql, now: Date): Promise<void> {
  const projectIds = await connectedProjects(sql)
  await sql.query('DELETE FROM "Setting" WHERE section = $1 AND "projectId" <> ALL($2::int[])', [
    WATERMARKS.name,
    projectIds,
  ])
  for (const projectId of projectIds) {
    const settings = await readSettings(sql, LANGFUSE_SETTINGS, projectId)
    const wanted: Record<string, boolean> = {
      'follow-traces': settings.follow,
      'fetch-scores': settings.importScores,
      'sample-traces': !settings.follow && settings.samplePerDay > 0,
    }
    const { marks, waiting } = await readProgress(sql, projectId)
    const moved: Record<string, number | undefined> = {}
    for (const [kind, nextWindow] of Object.entries(PULLS)) {
      if (!wanted[kind]) continue
      // A mark in the future was left by a clock that has since gone back.
      const mark = marks[kind] && Math.min(marks[kind], now.getTime())
      const window = waiting.has(kind) ? null : nextWindow(now.getTime(), mark)
      if (window) await ask(sql, [windowWish(projectId, kind, window.from, window.to)], now)
      moved[kind] = window?.to ?? mark
    }
    await sql.query(
      `INSERT INTO "Setting" ("projectId", section, value) VALUES ($1, $2, $3::jsonb)
       ON CONFLICT ("projectId", section) DO UPDATE SET value = EXCLUDED.value`,
      [projectId, WATERMARKS.name, JSON.stringify(moved)],
    )
  }
}

async function readProgress(sql: Sql, projectId: number) {
  const stored = await sql.query<{ value: unknown }>(
    'SELECT value FROM "Setting" WHERE "projectId" = $1 AND section = $2',
    [projectId, WATERMARKS.name],
  )
  const { rows } = await sql.query<{ kind: string }>(
    `SELECT kind FROM "Outbox" WHERE "projectId" = $1 AND kind = ANY($2::text[]) AND key = 'scheduled'`,
    [projectId, Object.keys(PULLS)],
  )
  const marks = WATERMARKS.schema.parse(stored.rows[0]?.value ?? {})
  return { marks, waiting: new Set(rows.map(({ kind }) => kind)) }
}
