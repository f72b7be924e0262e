import type { Case, CaseContent, Check } from '../../../contract/cases.js'
import { proposeChecks } from '../checks/index.js'
import { jsonObjectIn } from './case-parts.js'
import { checkFor, SAID } from './promptfoo-checks.js'

interface Assertion {
  type: 'javascript' | 'is-json'
  metric: string
  value: string
}

// A number is matched whole: "130 days" does not say "30 days".
export const SAYS = String.raw`const plain = (text) => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()
const phrase = plain(value)
const before = /^\d/.test(phrase) ? '(?<!\\d[.,]?)' : ''
const after = /\d$/.test(phrase) ? '(?!\\d|[.,]0*[1-9]|,\\d)' : ''
const says = new RegExp(before + phrase.replace(/[^\w\u0080-\uffff]/g, '\\$&') + after).test(plain(said))`

// Patterns are RE2, which puts flags in front, spells groups its own way and allows any escape.
const MATCHES = String.raw`const [, flags = '', rest] = /^(?:\(\?([ims]+)\))?([^]*)$/.exec(value)
const unicode = /\\p[{]|[^\0-\uffff]/iu.test(rest) ? 'u' : ''
return new RegExp(rest.replaceAll('(?P<', '(?<'), flags + unicode).test(said)`

const CALLS_TOOL = `let reply = output
try { reply = JSON.parse(said) } catch {}
const calls = [reply?.tool_calls ?? reply?.toolCalls ?? reply].flat()
return calls.some((call) => (call?.function?.name ?? call?.name) === value)`

const SCRIPTS = {
  contains: `${SAYS}\nreturn says`,
  not_contains: `${SAYS}\nreturn said !== '' && !says`,
  pattern: MATCHES,
  tool_called: CALLS_TOOL,
}

/** An assertion names its check by position, because promptfoo renders its value as a template. */
function assertionsFor({ type }: Check, index: number): Assertion[] {
  const path = `case.checks[${index}].value`
  // It needs a judge, which an offline run does not have.
  if (type === 'rubric') return []
  if (type === 'json_schema') return [{ type: 'is-json', metric: type, value: `{{ ${path} }}` }]
  const read = `const value = context.vars.${path}.replace(/^ (?=file:)/, '')`
  return [{ type: 'javascript', metric: type, value: `${SAID}\n${read}\n${SCRIPTS[type]}` }]
}

/** promptfoo refuses a schema that names a draft other than its own. */
function withoutDraft(check: Check): Check {
  const schema = check.type === 'json_schema' && jsonObjectIn(check.value)
  return schema ? { ...check, value: JSON.stringify({ ...schema, $schema: undefined }) } : check
}

/** At least one assertion, with the variables that it reads. */
export function gradingOf(evalCase: Case) {
  const checks = evalCase.checks.map(withoutDraft)
  const accepted = checks.flatMap(assertionsFor)
  if (accepted.length > 0) return { assert: accepted, vars: { checks }, weak: false }

  const { name, script, weak, phrases } = labelGradingOf(evalCase)
  const assert: Assertion[] = [{ type: 'javascript', metric: name, value: script }]
  return { assert, vars: { checks, ...phrases }, weak }
}

/** The script for a case with no accepted check, and the proposed phrases that it reads. */
export function labelGradingOf(evalCase: CaseContent) {
  const proposed = proposeChecks(evalCase)
  const valuesOf = (wanted: Check['type']) =>
    proposed.filter(({ type }) => type === wanted).map(({ value }) => value)
  const phrases = { mustSay: valuesOf('contains'), mustNotSay: valuesOf('not_contains') }
  return { ...checkFor(evalCase, phrases.mustNotSay), phrases }
}
