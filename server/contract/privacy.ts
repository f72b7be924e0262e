import * as z from 'zod'
import { optionalId } from './common.js'

export const retentionSettings = z.object({
  /** How long text is kept, from its arrival. */
  days: z.int().min(1).max(3650).default(30),
  /** How many trace ids may wait for their trace with only unverified events. */
  mostWaiting: z.int().min(1).max(1_000_000).default(100_000),
  tailSampling: z.boolean().default(false),
  /** How long a conversation is quiet before tail sampling decides on it. */
  holdMinutes: z.int().min(5).max(10_080).default(60),
  sampleShare: z.number().min(0).max(1).default(0.05),
  highRiskRoutes: z.array(z.string().trim().min(1).max(256)).max(200).default([]),
})
export type RetentionSettings = z.infer<typeof retentionSettings>

export const retentionStatus = z.object({
  /** Items that left the queue unreviewed because their text expired. */
  expiredItems: z.int(),
  /** Counting stops at a bound. */
  capped: z.boolean(),
})
export type RetentionStatus = z.infer<typeof retentionStatus>

export const endUser = z.object({
  userId: optionalId.pipe(z.string('must be the id that your app sends for the user')),
})
export const erasureRequest = endUser.extend({
  confirm: z.literal(true, 'must be true, because an erasure cannot be undone'),
})

export const erasureReply = z.object({
  /** False if nothing is stored under the id, as when it is mistyped. */
  found: z.boolean(),
  /** Rows by what they are, such as `traces` and `labels`. */
  counts: z.record(z.string(), z.int()),
})
export type ErasureReply = z.infer<typeof erasureReply>

export const auditEntry = z.object({
  id: z.int(),
  at: z.iso.datetime(),
  actor: z.string(),
  action: z.string(),
  subject: z.string(),
  detail: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
})
export type AuditEntry = z.infer<typeof auditEntry>

export const auditPage = z.object({ items: z.array(auditEntry), nextCursor: z.string().nullable() })
export type AuditPage = z.infer<typeof auditPage>
