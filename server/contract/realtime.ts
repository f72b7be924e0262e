import * as z from 'zod'
import { traceId } from './common.js'

/** A socket joins one project with `io({ auth: { projectId } })` and its sign-in cookie. */
export interface SocketAuth {
  projectId: number
}

/** What changed in the project. A console then reads it again through the API. */
export type Topic =
  'queue' | 'labels' | 'categories' | 'datasets' | 'monitor' | 'runs' | 'incidents'

export interface ServerEvents {
  changed: (topic: Topic) => void
  presence: (presence: Presence) => void
}

export interface Presence {
  online: number
  /** `traceId` is the item on their screen. */
  people: { name: string; email: string; traceId: string | null }[]
}

/** The leases that a tab holds, and the one on its screen. */
export const holding = z.object({
  traceIds: z.array(traceId).max(50),
  current: traceId.nullable().default(null),
})

export interface ClientEvents {
  holding: (held: z.input<typeof holding>) => void
}
