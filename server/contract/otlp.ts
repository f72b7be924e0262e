import * as z from 'zod'
import { traceId } from './common.js'

const attributeName = z.string().trim().min(1).max(200)
const attributeNames = z.array(attributeName).max(8).default([])

/** A project's own attribute names, tried before those of the dialects. */
export const attributeMapping = z.object({
  conversationId: attributeNames,
  userId: attributeNames,
  /** Attribute names by segment name. */
  segments: z
    .record(z.string().min(1).max(64), attributeName)
    .refine((segments) => Object.keys(segments).length <= 16, 'has more than 16 entries')
    .default({}),
})
export type AttributeSettings = z.output<typeof attributeMapping>

export const answeringCallChoice = z.object({
  traceId,
  /** One of the trace's `details.shape.calls`. Null undoes the choice. */
  spanId: z.string().max(256).nullable(),
})

const attributes = z.record(z.string(), z.unknown())

export const spansView = z.object({
  spans: z.array(
    z.object({
      spanId: z.string(),
      parentSpanId: z.string().optional(),
      name: z.string(),
      /** Epoch milliseconds, with a fraction. */
      startMs: z.number(),
      endMs: z.number(),
      error: z.string().optional(),
      /** Its history is left out of so long a reply. `?spanId=` gives the span whole. */
      abridged: z.boolean().optional(),
      attributes,
      events: z.array(z.object({ name: z.string(), attributes })),
    }),
  ),
  logs: z.array(
    z.object({
      spanId: z.string().optional(),
      timeMs: z.number(),
      name: z.string().optional(),
      body: z.unknown(),
      attributes,
    }),
  ),
  resource: attributes,
})
export type SpansView = z.infer<typeof spansView>
