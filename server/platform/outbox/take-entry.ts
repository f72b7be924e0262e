import { MINUTE_MS } from '../clock.js'
import type { Sql } from '../database/types.js'
import { URGENCIES, type Urgency } from './post.js'

/** Longer than an outbound call may take. */
const LEASE_MS = 90_000

/** How much of a minute's requests may be spent by the time that an entry of this urgency goes. */
const SHARES: Record<Urgency, number> = { person: 1, background: 0.8, unverified: 0.8 }
const UNVERIFIED_SHARE = 0.2

export interface Line {
  projectId: number
  destination: string
}

export interface Entry<Payload = unknown> extends Line {
  id: string
  kind: string
  key: string
  payload: Payload
  urgency: number
  edition: number
  attempts: number
}

interface Budget {
  pausedUntil: Date | null
  /** The past minute's requests: when, and of which urgency. */
  sent: [at: number, urgency: number][]
}

/** Leases a line's next entry if its budget allows. The budget's row lock makes replicas take turns. */
export async function takeEntry(
  sql: Sql,
  line: Line,
  perMinute: number,
  now: Date,
): Promise<Entry | undefined> {
  const { projectId, destination } = line
  const budget = await sql.query<Budget>(
    `INSERT INTO "OutboxBudget" AS budget ("projectId", destination, sent) VALUES ($1, $2, '[]')
     ON CONFLICT ("projectId", destination) DO UPDATE SET sent = budget.sent RETURNING "pausedUntil", sent`,
    [projectId, destination],
  )
  const { pausedUntil = null, sent: all = [] } = budget.rows[0] ?? {}
  if (pausedUntil && pausedUntil > now) return undefined
  const sent = all.filter(([at]) => at > now.getTime() - MINUTE_MS)

  const { rows } = await sql.query<Entry>(
    `UPDATE "Outbox" SET "leasedUntil" = $5 WHERE id = (
       SELECT due.id FROM unnest($3::int[]) allowed(urgency), LATERAL (
         SELECT id FROM "Outbox"
         WHERE "projectId" = $1 AND destination = $2 AND urgency = allowed.urgency AND NOT failed
           AND "runAt" <= $4 AND ("leasedUntil" IS NULL OR "leasedUntil" <= $4)
         ORDER BY "runAt", id LIMIT 1) due
       ORDER BY allowed.urgency LIMIT 1)
     RETURNING id, "projectId", destination, kind, key, payload, urgency, edition, attempts`,
    [
      projectId,
      destination,
      allowedUrgencies(sent, perMinute),
      now,
      new Date(now.getTime() + LEASE_MS),
    ],
  )
  const [entry] = rows
  if (!entry) return undefined
  await sql.query(
    'UPDATE "OutboxBudget" SET sent = $3::jsonb WHERE "projectId" = $1 AND destination = $2',
    [projectId, destination, JSON.stringify([...sent, [now.getTime(), entry.urgency]])],
  )
  return entry
}

function allowedUrgencies(sent: Budget['sent'], perMinute: number): number[] {
  return URGENCIES.flatMap((urgency, rank) => {
    const own = sent.filter(([, sentRank]) => sentRank === rank).length
    if (urgency === 'unverified' && own >= perMinute * UNVERIFIED_SHARE) return []
    return sent.length < perMinute * SHARES[urgency] ? rank : []
  })
}
