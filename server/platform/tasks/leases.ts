import { randomUUID } from 'node:crypto'
import type { Sql } from '../database/types.js'

/** Short, because its holder renews it: work that a crash cut off is soon free to run again. */
export const LEASE_MS = 20_000

export interface Lease {
  name: string
  holder: string
}

export const newLease = (name: string): Lease => ({ name, holder: randomUUID() })

// A lease that ends too far ahead was taken while the clock was wrong.
const IS_LIVE = `lease.until > $2 AND lease.until < $2::timestamptz + interval '5 minutes'`

const endOf = (now: Date) => new Date(+now + LEASE_MS)

/** `alive` are holders that are known to be at work, whatever the clock says. */
export async function takeLease(sql: Sql, { name, holder }: Lease, now: Date, alive: string[]) {
  const { rows } = await sql.query(
    `INSERT INTO "TaskLease" AS lease (name, holder, until) VALUES ($1, $3, $4)
     ON CONFLICT (name) DO UPDATE SET holder = $3, until = $4
     WHERE NOT (${IS_LIVE}) AND lease.holder <> ALL($5::uuid[]) RETURNING name`,
    [name, now, holder, endOf(now), alive],
  )
  return rows.length > 0
}

/** False if it was revoked, or another replica has taken over. */
export async function renewLease(sql: Sql, { name, holder }: Lease, now: Date): Promise<boolean> {
  const { rows } = await sql.query(
    'UPDATE "TaskLease" SET until = $3 WHERE name = $1 AND holder = $2 RETURNING name',
    [name, holder, endOf(now)],
  )
  return rows.length > 0
}

export async function releaseLease(sql: Sql, { name, holder }: Lease): Promise<void> {
  await sql.query('DELETE FROM "TaskLease" WHERE name = $1 AND holder = $2', [name, holder])
}

export async function revokeLease(sql: Sql, name: string): Promise<void> {
  await sql.query('DELETE FROM "TaskLease" WHERE name = $1', [name])
}

export async function isLeased(sql: Sql, name: string, now: Date): Promise<boolean> {
  const { rows } = await sql.query(`SELECT FROM "TaskLease" lease WHERE name = $1 AND ${IS_LIVE}`, [
    name,
    now,
  ])
  return rows.length > 0
}
