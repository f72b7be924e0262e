import * as z from 'zod'
import { datasetName } from './datasets.js'
import { remoteTarget } from './targets.js'

export const FEWEST_CANARY_CASES = 20
export const MOST_CANARY_CASES = 50

const plan = z.object({
  dataset: datasetName,
  version: z.int32().positive(),
  everyHours: z.int().min(1).max(168).default(6),
  paused: z.boolean().default(false),
})

/** `PUT /canary`. Leave `target` out to keep the stored one. */
export const canaryInput = plan.extend({ target: remoteTarget.optional() })
export type CanaryInput = z.output<typeof canaryInput>

/** Of the target, only the host is ever given back. */
export const canary = plan.extend({
  host: z.string(),
  cases: z.int(),
  running: z.boolean(),
  nextRunAt: z.iso.datetime().nullable(),
})
export type Canary = z.infer<typeof canary>

/** `GET /canary` */
export const canaryStatus = z.object({ canary: canary.nullable() })
export type CanaryStatus = z.infer<typeof canaryStatus>

export const canaryRun = z.object({
  id: z.int(),
  at: z.iso.datetime(),
  dataset: z.string(),
  version: z.int(),
  /** `unreachable`: most calls got no answer. `not_run`: none could be made. */
  status: z.enum(['ran', 'unreachable', 'not_run']),
  passed: z.int(),
  failed: z.int(),
  errors: z.int(),
  unchecked: z.int(),
  /** Of the cases that passed or failed. Null unless it ran. */
  passRate: z.number().nullable(),
  /** The first error. */
  error: z.string().nullable(),
  /** The stored run, and the last one before it that it can be compared with. */
  runId: z.int().nullable(),
  baselineRunId: z.int().nullable(),
})
export type CanaryRun = z.infer<typeof canaryRun>

export const canaryRunQuery = z.object({
  limit: z.coerce.number().pipe(z.int().min(1).max(200)).default(30),
  cursor: z.string().optional(),
})

/** `GET /canary/runs`, newest first. */
export const canaryRunPage = z.object({
  items: z.array(canaryRun),
  nextCursor: z.string().nullable(),
})
export type CanaryRunPage = z.infer<typeof canaryRunPage>

/** `GET /canary/choices`: the newest dataset versions of the right size, and the one in use. */
export const canaryChoices = z.object({
  versions: z.array(z.object({ dataset: z.string(), version: z.int(), cases: z.int() })),
})
export type CanaryChoices = z.infer<typeof canaryChoices>
