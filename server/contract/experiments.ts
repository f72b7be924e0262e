import * as z from 'zod'

const BASELINE = 'baseline'

const slug = (longest: number) =>
  z
    .string()
    .trim()
    .max(longest)
    .regex(/^[a-z0-9][a-z0-9_-]*$/, 'takes lower-case letters, digits, "-" and "_"')

export const namedExperiment = z.object({ name: slug(32) })

export const variant = z
  .object({
    name: slug(20),
    /** Its share of users is this over the sum of the weights. */
    weight: z.int().min(0).max(10_000),
    text: z.string().max(100_000).regex(/\S/, 'is empty').optional(),
    /** Names a prompt that is kept elsewhere. */
    reference: z.string().trim().min(1).max(500).optional(),
  })
  .refine(
    ({ text, reference }) => (text === undefined) !== (reference === undefined),
    'needs either a text or a reference',
  )
export type Variant = z.infer<typeof variant>

const variants = z
  .array(variant)
  .min(2, 'needs the baseline and at least one more variant')
  .max(8)
  .refine((all) => all[0]?.name === BASELINE, `the first must be named "${BASELINE}"`)
  .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two share a name')
  .refine(
    ([baseline, ...others]) => baseline?.weight !== 0 && others.some(({ weight }) => weight > 0),
    'the baseline and at least one more variant need a weight above 0',
  )

const direction = z.enum(['up', 'down'])

export const design = z.object({
  variants,
  /** What decides the winner: a signal kind, an outcome, `latency`, `cost` or `score_mean:NAME`. */
  primary: z.object({ metric: z.string().trim().min(1).max(160), better: direction }),
})
export type Design = z.infer<typeof design>

export const experimentChange = design.extend({
  /** Refuses the change unless this is the latest version, or is 0 and the name is free. */
  basedOn: z.int().min(0).optional(),
})
export type ExperimentChange = z.infer<typeof experimentChange>

export const experiment = design.extend({
  name: z.string(),
  version: z.int(),
  startedAt: z.iso.datetime(),
  /** When everybody went back to the baseline, or the next version began. */
  stoppedAt: z.iso.datetime().nullable(),
})
export type Experiment = z.infer<typeof experiment>

export const experimentList = z.object({
  experiments: z.array(experiment.pick({ name: true, version: true, stoppedAt: true })),
})
export type ExperimentList = z.infer<typeof experimentList>

/** `GET /assignments`. A stopped experiment has only its baseline, with no tag. */
export const assignments = z.object({
  experiments: z.array(
    z.object({
      name: z.string(),
      /** For an answer from the baseline because there was no user id. It is counted, not compared. */
      noUserTag: z.string().optional(),
      variants: z.array(z.object({ ...variant.shape, tag: z.string().optional() })),
    }),
  ),
})
export type Assignments = z.infer<typeof assignments>

export const comparisonQuery = z.object({
  version: z.coerce.number().int().min(1).max(1e9).optional(),
})

const interval = z.object({ value: z.number(), low: z.number(), high: z.number() })
export type Interval = z.infer<typeof interval>

const result = z.object({
  /** The users who have a value. */
  users: z.int(),
  /** For cost, the users left out because a call lacks a price or a token count. */
  unknownUsers: z.int(),
  /** The mean of users' own means, with its 95% interval. Null if it is not known. */
  mean: interval.nullable(),
  /** From the baseline, corrected for several variants and repeated looks. Null with too few users. */
  difference: interval.nullable(),
})
export type Result = z.infer<typeof result>

export const comparison = z.object({
  experiment,
  versions: z.array(z.int()),
  verdict: z.enum(['winner', 'undecided', 'too_little_data', 'split_off', 'feedback_only']),
  /** A variant that beats the baseline, or the baseline if it beats them all. */
  winner: z.string().nullable(),
  /** How many users a variant needs before it is compared. */
  leastUsers: z.int(),
  /** These two are in no other figure. */
  answersWithoutUser: z.int(),
  answersHeldForFeedback: z.int(),
  /** Those with a weight above 0, the baseline first. */
  variants: z.array(
    z.object({
      name: z.string(),
      tag: z.string(),
      expectedShare: z.number(),
      users: z.int(),
      answers: z.int(),
    }),
  ),
  /** The primary one first. Results are in the order of `variants`. */
  metrics: z.array(
    z.object({ metric: z.string(), better: direction.nullable(), results: z.array(result) }),
  ),
})
export type Comparison = z.infer<typeof comparison>
