import { LRUCache } from 'lru-cache'
import { RE2JS } from 're2js'
import type { Check } from '../../../contract/cases.js'
import type { CheckResult } from '../../../contract/runs.js'
import { saysPhrase } from '../formats/run-scripts.js'
import { compileSchema } from './json-schema.js'

export interface Reply {
  text: string
  /** The names of the tools that were called. */
  toolCalls: string[]
}

/** Gives the reason why a reply fails, or nothing when it passes. */
type Rule = (reply: Reply) => string | undefined

const COMPILERS: Record<Exclude<Check['type'], 'rubric'>, (value: string) => Rule> = {
  contains: (phrase) => (reply) =>
    saysPhrase(reply.text, phrase) ? undefined : `The answer does not say "${phrase}".`,
  not_contains: (phrase) => (reply) => {
    if (reply.text.trim() === '') return 'The answer is empty.'
    return saysPhrase(reply.text, phrase) ? `The answer says "${phrase}".` : undefined
  },
  pattern(source) {
    const pattern = RE2JS.compile(source)
    return ({ text }) =>
      pattern.matcher(text.trim()).find() ? undefined : 'The answer does not match the pattern.'
  },
  json_schema(schema) {
    const faultIn = compileSchema(schema)
    return ({ text }) => faultIn(text)
  },
  tool_called: (name) => (reply) =>
    reply.toolCalls.includes(name) ? undefined : `The tool ${name} was not called.`,
}

const rules = new LRUCache<string, Rule>({ max: 1000 })

/** `passed` is null for a rubric, and for a check that is not valid. */
export function applyRule({ type, value }: Check, reply: Reply): CheckResult {
  if (type === 'rubric') return { type, value, passed: null, reason: 'A rubric needs a judge.' }
  try {
    if (value.trim() === '') throw new Error('it is blank')
    const key = `${type} ${value}`
    const rule = rules.get(key) ?? COMPILERS[type](value)
    rules.set(key, rule)
    const reason = rule(reply)
    return reason ? { type, value, passed: false, reason } : { type, value, passed: true }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    return { type, value, passed: null, reason: `The ${type} check cannot be applied: ${cause}` }
  }
}
