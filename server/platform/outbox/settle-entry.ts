import { HOUR_MS } from '../clock.js'
import type { Sql } from '../database/types.js'
import { Refused, TryLater } from './errors.js'
import type { Entry } from './take-entry.js'

const FIRST_RETRY_MS = 5000
const LONGEST_RETRY_MS = HOUR_MS
/** About two days of retries. */
const MOST_ATTEMPTS = 56

export type Outcome = void | { again: { payload?: unknown; afterMs: number } }

// An entry that was posted again while it was being sent has a new edition, and stays as posted.
async function update(sql: Sql, entry: Entry, change: string, values: unknown[] = []) {
  await sql.query(`${change} WHERE id = $1 AND edition = $2`, [entry.id, entry.edition, ...values])
  await sql.query('UPDATE "Outbox" SET "leasedUntil" = NULL WHERE id = $1', [entry.id])
}

export async function recordOutcome(sql: Sql, entry: Entry, outcome: Outcome, now: Date) {
  if (!outcome) return update(sql, entry, 'DELETE FROM "Outbox"')
  const { payload = entry.payload, afterMs } = outcome.again
  await update(
    sql,
    entry,
    'UPDATE "Outbox" SET payload = $3::jsonb, "runAt" = $4, attempts = 0, "lastError" = NULL',
    [JSON.stringify(payload), new Date(now.getTime() + afterMs)],
  )
}

export async function recordFailure(sql: Sql, entry: Entry, error: unknown, now: Date) {
  const pauseMs = error instanceof TryLater ? error.retryAfterMs : undefined
  const waitMs = pauseMs ?? Math.min(FIRST_RETRY_MS * 2 ** entry.attempts, LONGEST_RETRY_MS)
  const runAt = new Date(now.getTime() + waitMs)
  if (pauseMs !== undefined) {
    await sql.query(
      'UPDATE "OutboxBudget" SET "pausedUntil" = $3 WHERE "projectId" = $1 AND destination = $2',
      [entry.projectId, entry.destination, runAt],
    )
  }
  const failed = error instanceof Refused || entry.attempts + 1 >= MOST_ATTEMPTS
  const isExpected = error instanceof Refused || error instanceof TryLater
  const message = isExpected
    ? error.message
    : "Something went wrong. The server's log has the cause."
  await update(
    sql,
    entry,
    'UPDATE "Outbox" SET "runAt" = $3, failed = $4, "lastError" = $5, attempts = attempts + 1',
    [runAt, failed, message.slice(0, 500)],
  )
}
