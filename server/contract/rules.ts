import * as z from 'zod'
import { check } from './cases.js'

/** A broken rule is a signal whose kind is this and the rule's name. No other kind has a colon. */
export const RULE_PREFIX = 'rule:'
export const MOST_RULES = 20

export const rule = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1)
    .max(48)
    .regex(/^\P{Cc}*$/u, 'must be one line of text'),
  check: z.strictObject({
    type: check.shape.type.extract([
      'contains',
      'not_contains',
      'pattern',
      'json_schema',
      'tool_called',
    ]),
    value: z.string().min(1).max(5000),
  }),
  /** Only traces with this segment value are checked. */
  segment: z
    .strictObject({
      name: z.string().trim().min(1).max(64),
      value: z.string().trim().min(1).max(256),
    })
    .optional(),
})
export type Rule = z.output<typeof rule>

/** `GET` and `PATCH /settings/rules` */
export const ruleSettings = z.object({ rules: z.array(rule).max(MOST_RULES).default([]) })
export type RuleSettings = z.output<typeof ruleSettings>

/** `POST /rules/preview` takes a rule, and stores nothing. */
export const rulePreview = z.object({
  /** The latest traces that were read, and how many of them the rule applies to. */
  read: z.int(),
  checked: z.int(),
  broken: z.int(),
  examples: z.array(z.object({ traceId: z.string(), answer: z.string() })),
})
export type RulePreview = z.output<typeof rulePreview>
