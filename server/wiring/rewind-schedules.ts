import type { Sql } from '../platform/database/types.js'

const NOW = '$1::timestamptz'

/** Moves a time that is further off than `longest` could have put it, to now or to `to`. */
function pullBack(table: string, column: string, longest = `interval '0'`, to = NOW): string {
  return `UPDATE "${table}" SET "${column}" = ${to} WHERE "${column}" > ${NOW} + ${longest}`
}

const THIS_HOUR = `floor(date_part('epoch', ${NOW}) / 3600)`

// When things arrived is left alone: if the clock is wrong now, changing that would expire them early.
const REWINDS = [
  pullBack('Outbox', 'runAt'),
  pullBack('Outbox', 'leasedUntil', `interval '5 minutes'`),
  pullBack('OutboxBudget', 'pausedUntil'),
  `UPDATE "OutboxBudget" SET sent = '[]' WHERE (sent->-1->>0)::float8 > date_part('epoch', ${NOW}) * 1000`,
  pullBack('Item', 'leasedUntil', `interval '10 minutes'`),
  pullBack('Assignment', 'leasedUntil', `interval '10 minutes'`),
  pullBack('Ranking', 'fittedAt', undefined, `'epoch'`),
  pullBack('Dataset', 'nextFreezeAt', `interval '8 days'`),
  pullBack('Canary', 'nextRunAt', `"everyHours" * interval '1 hour'`),
  `UPDATE "AlertCheck" SET hour = ${THIS_HOUR} - 1 WHERE hour > ${THIS_HOUR}`,
  pullBack('Straggler', 'heldUntil', `interval '1 day'`),
  // A little earlier, for what arrived before the jump was noticed.
  pullBack('Sweep', 'receivedAt', undefined, `${NOW} - interval '1 minute'`),
]

/** After the clock has gone back, brings back every schedule, lease and position that it left ahead. */
export async function rewindSchedules(sql: Sql, now: Date): Promise<void> {
  for (const statement of REWINDS) await sql.query(statement, [now])
}
