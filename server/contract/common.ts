import * as z from 'zod'
import { canonicalTraceId } from './trace-ids.js'

const MISSING_ID = /^(?:undefined|null|[0-]*)$/i

/** What a template prints when the real id is missing. */
function isPlaceholderId(id: string): boolean {
  return MISSING_ID.test(canonicalTraceId(id.trim()))
}

export const traceId = z
  .string()
  .trim()
  .max(256)
  .refine((id) => !isPlaceholderId(id), 'is a placeholder, not a trace id')

/** A missing conversation id must not gather strangers into a conversation called "undefined". */
export const optionalId = z
  .union([z.string().trim().max(256), z.int().transform(String)])
  .nullish()
  .transform((id) => (id && !/^(?:undefined|null)$/i.test(id) ? id : undefined))

export const shortName = z.string().trim().min(1).max(120)

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(50),
  cursor: z.string().max(512).optional(),
})

/** What an editor started from, field by field. An edit that sends it never overwrites another. */
export const was = z.record(z.string(), z.unknown())
export type Was = z.infer<typeof was>

/** What a JSON reply gains when its request's body had fields that were not understood. */
export const unknownFieldsNote = z.object({ unknownFields: z.array(z.string()).optional() })
export type UnknownFieldsNote = z.infer<typeof unknownFieldsNote>

/** RFC 9457 problem details. */
export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string(),
  /** With `edit_conflict`: the fields that someone else has changed, as they are now. */
  current: was.optional(),
})
export type Problem = z.infer<typeof problem>

/** The console names its project in this header, or in `?project=` on a download link. */
export const PROJECT_HEADER = 'x-tellback-project'

/** The address of another service, with no slash at its end. */
export const serviceUrl = z
  .url({ protocol: /^https?$/, error: 'must start with http:// or https://', abort: true })
  .max(2000)
  .refine((text) => {
    const { username, password, search, hash } = new URL(text)
    return !(username || password || search || hash)
  }, 'must not hold a user, a password, a query or a fragment')
  .transform((text) => new URL(text).href.replace(/\/$/, ''))

/** Of a vote or a score. */
export const LONGEST_COMMENT = 10_000
