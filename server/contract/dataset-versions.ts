import * as z from 'zod'
import { split } from './cases.js'

/** At most so many cases for each category, and for each value of a segment. */
export const quotas = z.object({
  perCategory: z.int().positive().optional(),
  perSegment: z.object({ name: z.string().max(64), most: z.int().positive() }).optional(),
})
export type Quotas = z.infer<typeof quotas>

/** `POST /datasets/{name}/versions` gives a datasetVersion: the latest one, if nothing has changed. */
export const freezeRequest = z.object({
  note: z.string().trim().max(500).default(''),
  quotas: quotas.optional(),
})

export const datasetVersion = z.object({
  number: z.int(),
  hash: z.string(),
  caseCount: z.int(),
  /** How many of those cases an erasure has since removed. The hash still includes them. */
  erased: z.int(),
  note: z.string(),
  author: z.string(),
  createdAt: z.iso.datetime(),
})
export type DatasetVersion = z.infer<typeof datasetVersion>

/** `GET /datasets/{name}/versions`, newest first. */
export const datasetVersionList = z.object({ versions: z.array(datasetVersion) })
export type DatasetVersionList = z.infer<typeof datasetVersionList>

const versionNumber = z.coerce.number().pipe(z.int32().positive())

/** `GET /datasets/{name}/diff`. With no `to`, it compares with the working set. */
export const diffQuery = z.object({ from: versionNumber, to: versionNumber.optional() })
/** A field before and after, as text or JSON. Null is no value, and `…` marks where one was cut. */
const fieldChange = z.object({
  field: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
})
export type FieldChange = z.infer<typeof fieldChange>

export const datasetDiff = z.object({
  added: z.int(),
  removed: z.int(),
  changed: z.int(),
  /** The first 200. `fields` are those that differ. */
  cases: z.array(
    z.object({
      id: z.string(),
      change: z.enum(['added', 'removed', 'changed']),
      question: z.string(),
      fields: z.array(z.string()),
      /** Of a changed case, until the reply holds 512 KiB of them. */
      values: z.array(fieldChange).optional(),
    }),
  ),
})
export type DatasetDiff = z.infer<typeof datasetDiff>

/** `PUT /datasets/{name}/schedule` takes `{schedule}`, or null for none. */
export const schedule = z.object({
  /** Sunday is 0. */
  weekday: z.int().min(0).max(6),
  /** In UTC. */
  hour: z.int().min(0).max(23).default(6),
  /** Also push each new version to Langfuse. */
  push: z.boolean().default(false),
  quotas: quotas.optional(),
})
export type Schedule = z.infer<typeof schedule>
export const scheduleChange = z.object({ schedule: schedule.nullable() })

/** Which cases to read. With no version, the working set; `since` keeps the new and changed ones. */
export const caseSelection = z.object({
  /** A version's cases have their grades of today, unless this is `frozen`. */
  grades: z.literal('frozen').optional(),
  version: versionNumber.optional(),
  since: versionNumber.optional(),
  split: split.optional(),
})
export type CaseSelection = z.infer<typeof caseSelection>

/** On an export's reply: what its format cannot carry, as a JSON list of strings. */
export const DROPPED_FIELDS_HEADER = 'Tellback-Dropped-Fields'
