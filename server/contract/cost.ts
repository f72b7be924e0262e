import * as z from 'zod'
import { plausibleTime } from './times.js'
import { filterInQuery } from './browse.js'
import { scopedPeriod } from './monitor.js'

const model = z.string().trim().toLowerCase().min(1, 'is empty').max(256)
const amount = z.number().min(0, 'must not be negative').max(1_000_000)
const day = z.iso
  .date('must be a date, such as 2027-01-04, or null for a price from the beginning')
  .refine((text) => text >= '2000', 'must be in the year 2000 or later')
  .check(plausibleTime)

export const priceKey = z.object({
  model,
  /** The day in UTC on which it takes effect. Without one, it holds until the first dated price. */
  from: day.nullable().default(null),
})
export type PriceKey = z.output<typeof priceKey>

/** For a million tokens, in US dollars. */
export const price = z.strictObject({
  model,
  /** It has no default, or a price cut sent without a date would rewrite the past. */
  from: day.nullable(),
  input: amount,
  /** Null where the input price applies. */
  cachedInput: amount.nullable().default(null),
  cacheWrite: amount.nullable().default(null),
  output: amount,
})
export type Price = z.output<typeof price>

/** `GET /monitor/prices`: by model, and the latest of each model first. */
export const priceList = z.object({ prices: z.array(price) })
export type PriceList = z.infer<typeof priceList>

/** `by` is `model`, `operation` or the name of a segment. */
export const costQuery = filterInQuery(
  scopedPeriod.safeExtend({ by: z.string().trim().min(1).max(64).default('model') }),
)
export type CostQuery = z.output<typeof costQuery>

/** Calls and tokens are weighted for the host's sampling. */
export const spending = z.object({
  /** Of the calls whose cost is known. Null if there is none. */
  cost: z.number().nullable(),
  /** Some calls' cost is unknown, so the true figure is higher. */
  partial: z.boolean(),
  calls: z.number(),
  /** Calls to a model with no price at the time. */
  unpricedCalls: z.number(),
  /** Calls with no token count. They may be unpriced too. */
  uncountedCalls: z.number(),
  /** Calls whose tokens were estimated from their text. They are in the cost and the tokens. */
  estimatedCalls: z.number(),
  /** Cached tokens included. Null if no call has a count. */
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  /** The share of input tokens that were read from the cache. */
  cacheHitRate: z.number().nullable(),
  /** Null for a model or an operation, since a conversation can use several. */
  resolved: z.number().nullable(),
  /** The cost of all conversations, over the number that were resolved. */
  costPerResolved: z.number().nullable(),
})
export type Spending = z.infer<typeof spending>

/** `GET /monitor/cost` */
export const costReport = z.object({
  total: spending,
  by: z.string(),
  /** What `by` can be within this filter. */
  choices: z.array(z.string()),
  /** Dearest first. A null value is for calls that have none, or are past the cap. */
  rows: z.array(spending.extend({ value: z.string().nullable() })),
  capped: z.boolean(),
  /** Models that were called while they had no price, most called first. */
  unpriced: z.array(z.object({ model: z.string(), calls: z.number() })),
})
export type CostReport = z.infer<typeof costReport>
