import { LRUCache } from 'lru-cache'
import { RE2JS } from 're2js'
import type { Check, Reply } from '../../../contract/cases.js'
import type { CheckResult } from '../../../contract/runs.js'
import { jsonObjectIn } from '../formats/case-parts.js'
import { compileSchema } from './json-schema.js'
import { saysPhrase } from './phrases.js'
import { callFits, describeCall } from './tool-calls.js'

export type ExactCheck = Check & { type: Exclude<Check['type'], 'rubric'> }

type Outcome = Pick<CheckResult, 'passed' | 'reason'>
type Rule = (reply: Reply) => Outcome

const unless = (fault: string | false | undefined): Outcome =>
  fault ? { passed: false, reason: fault } : { passed: true }

/** Silence breaks no ban, and must not pass for that. */
const isEmpty = ({ text, toolCalls }: Reply) => text.trim() === '' && toolCalls.length === 0
const EMPTY = unless('The answer is empty.')

function callRule(check: Check, mustCall: boolean): Rule {
  const name = check.value.trim()
  const call = { name, arguments: check.arguments ?? null }
  if (call.arguments !== null && !jsonObjectIn(call.arguments)) {
    throw new Error('the arguments must be a JSON object')
  }
  return (reply) => {
    if (!mustCall && isEmpty(reply)) return EMPTY
    const fits = reply.toolCalls.map((made) => callFits(made, call))
    const isCalled = fits.includes(true)
    if (!isCalled && fits.includes(null)) {
      return { passed: null, reason: `The app did not report the arguments of ${name}.` }
    }
    const fault = `The tool ${describeCall(call)} was ${isCalled ? 'called' : 'not called'}.`
    return unless(isCalled !== mustCall && fault)
  }
}

/** Each tool's first call must come after that of the one before it. Other calls may come between. */
function orderRule({ value }: Check): Rule {
  const names = value.split(',').map((name) => name.trim())
  if (names.length < 2 || names.includes('')) throw new Error('name two tools or more, with commas')
  return ({ toolCalls }) => {
    let next = 0
    for (const { name } of toolCalls) {
      if (name === names[next]) next += 1
      else if (names.indexOf(name) > next) {
        return unless(`The tool ${name} was called before ${names[next]}.`)
      }
    }
    return unless(next < names.length && `The tool ${names[next]} was not called.`)
  }
}

const COMPILERS: Record<ExactCheck['type'], (check: Check) => Rule> = {
  contains:
    ({ value }) =>
    ({ text }) =>
      unless(!saysPhrase(text, value) && `The answer does not say "${value}".`),
  not_contains:
    ({ value }) =>
    (reply) => {
      if (isEmpty(reply)) return EMPTY
      return unless(saysPhrase(reply.text, value) && `The answer says "${value}".`)
    },
  pattern({ value }) {
    const pattern = RE2JS.compile(value)
    return ({ text }) =>
      unless(!pattern.matcher(text.trim()).find() && 'The answer does not match the pattern.')
  },
  json_schema({ value }) {
    const faultIn = compileSchema(value)
    return ({ text }) => unless(faultIn(text))
  },
  tool_called: (check) => callRule(check, true),
  tool_not_called: (check) => callRule(check, false),
  tool_order: orderRule,
}

const rules = new LRUCache<string, Rule>({ max: 1000 })

/** Throws if the check is not valid. */
export function compileCheck(check: ExactCheck): Rule {
  if (check.value.trim() === '') throw new Error('it is blank')
  if (check.arguments !== undefined && !check.type.endsWith('_called')) {
    throw new Error('only tool_called and tool_not_called take arguments')
  }
  const key = JSON.stringify([check.type, check.value, check.arguments])
  const rule = rules.get(key) ?? COMPILERS[check.type](check)
  rules.set(key, rule)
  return rule
}

export const isExact = (check: Check): check is ExactCheck => check.type !== 'rubric'

export const isAboutTools = ({ type }: Check) => type.startsWith('tool_')

/** `passed` is null when the check is not valid, or the reply lacks what it needs. */
export function applyCheck(check: ExactCheck, reply: Reply): CheckResult {
  try {
    return { ...check, ...compileCheck(check)(reply) }
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error)
    return { ...check, passed: null, reason: `The ${check.type} check cannot be applied: ${cause}` }
  }
}
