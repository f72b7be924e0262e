import type { Event } from '../../contract/events.js'
import type { Sql } from '../../platform/database/types.js'

export type StoredEvent = Event & {
  projectId: number
  verified: boolean
  receivedAt: number
  addressHash?: string | null
}
export type EventOf<Type extends Event['type']> = Extract<StoredEvent, { type: Type }>

type Columns = 'id' | 'traceId' | 'projectId' | 'verified' | 'addressHash' | 'receivedAt'
type EventRow = Pick<StoredEvent, Columns> & { traceKey: string; data: StoredEvent }

/** Each trace's events in the order of their arrival, by trace key. */
export async function readEvents(sql: Sql, keys: string[]): Promise<Map<string, StoredEvent[]>> {
  const { rows } = await sql.query<EventRow>(
    `SELECT "traceKey", id, type, "traceId", "projectId", verified, "addressHash", data - 'reported' AS data,
            date_part('epoch', "receivedAt") * 1000 AS "receivedAt"
     FROM "Event" WHERE "traceKey" = ANY($1::uuid[]) ORDER BY "Event"."receivedAt", id`,
    [keys],
  )
  const events = new Map<string, StoredEvent[]>()
  for (const { traceKey, data, ...columns } of rows) {
    const event = Object.assign(data, columns)
    const earlier = events.get(traceKey)
    if (earlier) earlier.push(event)
    else events.set(traceKey, [event])
  }
  return events
}

export function eventsOfType<Type extends Event['type']>(events: StoredEvent[], type: Type) {
  return events.filter((event): event is EventOf<Type> => event.type === type)
}
