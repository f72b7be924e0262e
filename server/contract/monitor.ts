import * as z from 'zod'
import { filterInQuery } from './browse.js'
import { plausibleTime, sentTime } from './times.js'

const LONGEST_PERIOD_DAYS = 400

const time = sentTime.transform((text) => Date.parse(text))

/** Epoch milliseconds. `to` is not included. */
export interface Period {
  from: number
  to: number
}

function checkPeriod({ from, to }: Period, context: z.RefinementCtx): void {
  if (to <= from) context.addIssue('the period must end after it starts')
  if (to - from > LONGEST_PERIOD_DAYS * 86_400_000) {
    context.addIssue(`a period is at most ${LONGEST_PERIOD_DAYS} days long`)
  }
}

const bound = z.union([
  time,
  z.iso
    .date({ abort: true })
    .check(plausibleTime)
    .transform((text) => Date.parse(text)),
])

// A plus sign that was not escaped in the URL arrives as a space.
const period = z
  .string()
  .transform((text) => text.replaceAll(' ', '+').split('/'))
  .pipe(
    z.custom<string[]>(
      (parts) => z.tuple([bound, bound]).safeParse(parts).success,
      'must be start/end in ISO 8601, such as 2027-01-04T00:00:00Z/2027-01-11T00:00:00Z, in the years 1970 to 2199',
    ),
  )
  .transform(([from, to]) => ({ from: bound.parse(from), to: bound.parse(to) }))
  .superRefine(checkPeriod)

const name = z.string().trim().min(1).max(160)

/** Which traffic is meant. In a URL a segment is spelled `segment.channel=web`. */
export const scope = z.object({
  environment: name.toLowerCase().default('production'),
  segments: z.record(z.string().max(64), z.string().max(256)).default({}),
})
export type Scope = z.output<typeof scope>

export const language = z.enum(['en', 'zh']).default('en')
export type Language = z.output<typeof language>

export const scopedPeriod = scope.extend({ from: time, to: time }).superRefine(checkPeriod)

const charted = scopedPeriod.safeExtend({
  /** An IANA time zone, in which days and weeks begin. */
  zone: z.string().max(64).default('UTC'),
  /** By default, whichever suits the period's length. */
  step: z.enum(['hour', 'day', 'week']).optional(),
})

/**
 * `metric` is a signal kind, `voted`, an outcome, `traffic`, `latency_p50`, `latency_p95`, `tokens`,
 * `cost`, `score_mean:NAME` or `score_worst:NAME`.
 */
export const seriesQuery = filterInQuery(
  charted.safeExtend({ metric: name, split: name.optional() }),
)
export type SeriesQuery = z.output<typeof seriesQuery>

export const estimate = z.object({
  /** Null when there is nothing to go on, or it is withheld. */
  value: z.number().nullable(),
  /** The 95% interval, where there is one. */
  low: z.number().nullable(),
  high: z.number().nullable(),
  /** How many stored answers, conversations or scores it rests on. */
  count: z.int(),
  /** For a rate, how many of them count. For tokens and cost, how many calls are unknown. */
  hits: z.int().nullable(),
  /** Only traces with feedback are held, so a rate would mislead. */
  withheld: z.boolean(),
})
export type Estimate = z.infer<typeof estimate>

export const point = estimate.extend({ from: z.iso.datetime(), to: z.iso.datetime() })
export type Point = z.infer<typeof point>

/** When a value of a segment first appeared. */
export const marker = z.object({ segment: z.string(), value: z.string(), at: z.iso.datetime() })
export type Marker = z.infer<typeof marker>

export const line = z.object({
  /** `rest` is all that has no line of its own, traffic without the segment included. */
  kind: z.enum(['all', 'value', 'rest']),
  value: z.string().nullable(),
  total: estimate,
  points: z.array(point),
})
export type Line = z.infer<typeof line>

const base = z.enum(['answers', 'conversations', 'scores', 'calls'])
export type Base = z.infer<typeof base>

/** `GET /monitor/series`. The first line is `all`. A split adds its commonest values, then `rest`. */
export const series = z.object({
  step: z.enum(['hour', 'day', 'week']),
  /** What `count` counts. */
  base,
  lines: z.array(line),
  markers: z.array(marker),
  /** The split has more values than are kept apart. */
  capped: z.boolean(),
})
export type Series = z.infer<typeof series>

export const explainQuery = filterInQuery(
  scope.extend({ signal: name, before: period, after: period, language }),
)
export type ExplainQuery = z.output<typeof explainQuery>

const standing = z.object({ share: z.number(), rate: z.number().nullable(), count: z.int() })

/** One value of a segment, and how much of the change is its doing. */
export const driver = z.object({
  segment: z.string(),
  /** Null for traffic without the segment, or past its cap. */
  value: z.string().nullable(),
  before: standing,
  after: standing,
  effect: z.number(),
  isNew: z.boolean(),
})
export type Driver = z.infer<typeof driver>

/** How the canary's pass rate moved between two periods, paired by case. */
const canaryChange = z.object({
  state: z.enum(['down', 'flat', 'up', 'unclear', 'no_runs', 'unreachable', 'other_version']),
  /** The cases that have a result in both periods, and their pass rates. */
  cases: z.int(),
  before: z.number().nullable(),
  after: z.number().nullable(),
})
export type CanaryChange = z.infer<typeof canaryChange>

const canaryFinding = canaryChange.extend({
  /** What made the live rate worse. Null if it did not get worse. */
  verdict: z.enum(['inputs', 'system', 'cannot_tell']).nullable(),
})
export type CanaryFinding = z.infer<typeof canaryFinding>

export const canarySeriesQuery = filterInQuery(charted)

/** `GET /monitor/canary`: the pass rate in the steps of a chart. `count` is of cases. */
export const canarySeries = z.object({
  points: z.array(point.extend({ unreachable: z.boolean() })),
})
export type CanarySeries = z.infer<typeof canarySeries>

/** `GET /monitor/explain`. `mix` and `within` add up to `change`. */
export const explanation = z.object({
  cause: z.enum(['mix', 'within', 'both', 'none']),
  /** Why nothing can be said, if so. The cause is then `none`. */
  unknown: z.enum(['too_little_data', 'feedback_only']).nullable(),
  before: estimate,
  after: estimate,
  change: z.number(),
  mix: z.number(),
  within: z.number(),
  mixDrivers: z.array(driver),
  withinDrivers: z.array(driver),
  /** Models, prompt versions and releases that took over between the periods. */
  arrivals: z.array(driver),
  /** What came along with the cause and could equally explain the change. */
  rivals: z.array(driver),
  /** Null without a canary, or outside production. `cause` is from the segments alone. */
  canary: canaryFinding.nullable().default(null),
  sentence: z.string(),
})
export type Explanation = z.infer<typeof explanation>

export const overviewQuery = filterInQuery(charted.safeExtend({ language }))
export type OverviewQuery = z.output<typeof overviewQuery>

/** `GET /monitor/overview`: each rate that occurred, against the period of the same length before. */
export const overview = z.object({
  step: series.shape.step,
  before: z.object({ from: z.iso.datetime(), to: z.iso.datetime() }),
  after: z.object({ from: z.iso.datetime(), to: z.iso.datetime() }),
  /** Stored answers in the period. */
  answers: z.int(),
  /** Only traces with feedback are held. */
  withheld: z.boolean(),
  /** The rate whose change matters most, if any is beyond noise. */
  headline: z.string().nullable(),
  rates: z.array(
    z.object({
      metric: z.string(),
      base,
      /** Which way is bad. Null for one that is neither, such as `voted`. */
      worse: z.enum(['up', 'down']).nullable(),
      points: z.array(point),
      explanation,
    }),
  ),
})
export type Overview = z.infer<typeof overview>

export const scoresQuery = filterInQuery(scopedPeriod)

/** `GET /monitor/scores` */
export const scoreSummaries = z.object({
  scores: z.array(
    z.object({
      name: z.string(),
      worse: z.enum(['up', 'down']),
      mean: estimate,
      /** The value that the worst 5% reach. */
      worst: estimate,
      /** Values to two digits, lowest first, with their weighted shares. */
      distribution: z.array(z.object({ value: z.number(), share: z.number() })),
    }),
  ),
})
export type ScoreSummaries = z.infer<typeof scoreSummaries>

/** `GET /monitor/segments`: what charts can be split and filtered by, at most two at once. */
export const monitoredSegments = z.object({
  environments: z.array(z.string()),
  segments: z.array(
    z.object({ name: z.string(), values: z.array(z.string()), capped: z.boolean() }),
  ),
  /** Segments past the limit on names, which have no charts. */
  ignored: z.array(z.string()),
})
export type MonitoredSegments = z.infer<typeof monitoredSegments>
