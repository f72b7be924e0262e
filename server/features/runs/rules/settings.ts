import { RE2JS } from 're2js'
import * as z from 'zod'
import { MOST_RULES, rule, type Rule } from '../../../contract/rules.js'
import type { Section } from '../../../platform/settings.js'
import { applyCheck } from '../../datasets/index.js'

/** Matching takes at worst the text's length times this many steps. */
const LARGEST_PROGRAM = 500

/** References can multiply, formats use backtracking patterns, and uniqueness compares all pairs. */
const UNBOUNDED_KEYWORDS = new Set(['$ref', 'format', 'uniqueItems'])

function partsOfSchema(schema: string) {
  const patterns: string[] = []
  const keywords: string[] = []
  JSON.parse(schema, (key, value: unknown) => {
    // Where a property has such a name, its value is a schema.
    if (UNBOUNDED_KEYWORDS.has(key) && typeof value !== 'object') keywords.push(key)
    if (key === 'pattern' && typeof value === 'string') patterns.push(value)
    if (key === 'patternProperties' && value) patterns.push(...Object.keys(value))
    return value
  })
  return { keywords, patterns: patterns.map((pattern) => RE2JS.translateRegExp(pattern)) }
}

function costFault({ type, value }: Rule['check']): string | undefined {
  if (type !== 'pattern' && type !== 'json_schema') return undefined
  const { patterns, keywords } =
    type === 'pattern' ? { patterns: [value], keywords: [] } : partsOfSchema(value)
  if (keywords[0]) {
    return `A rule's schema cannot use "${keywords[0]}", which can take too long on a live answer`
  }
  const size = patterns.reduce((sum, pattern) => sum + RE2JS.compile(pattern).programSize(), 0)
  if (size <= LARGEST_PROGRAM) return undefined
  return `The pattern is too large to run on every answer (${size} steps, of at most ${LARGEST_PROGRAM}). Shorten it, or lower its {counts}`
}

function faultIn({ check }: Rule): string | undefined {
  try {
    const { passed, reason } = applyCheck(check, { text: '', toolCalls: [] })
    return passed === null ? reason : costFault(check)
  } catch (error) {
    return error instanceof Error ? error.message : String(error)
  }
}

export const usableRule = rule.superRefine((given, context) => {
  const message = faultIn(given)
  if (message) context.addIssue({ code: 'custom', message })
})

const usableRules = z
  .array(usableRule)
  .max(MOST_RULES)
  .refine(
    (rules) => new Set(rules.map(({ name }) => name.toLowerCase())).size === rules.length,
    'Two rules have the same name',
  )

export const RULE_SETTINGS = {
  name: 'rules',
  schema: z.object({ rules: usableRules.default([]) }),
} satisfies Section
