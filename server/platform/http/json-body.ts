import { restoreLongIntegers } from '../../contract/long-integers.js'
import { HttpProblem } from './problem.js'

export { bodyReader, MEBIBYTE } from './read-body.js'

const DEEPEST = 100

const utf8 = new TextDecoder('utf-8', { fatal: true })

export function parseJsonBody(bytes: Buffer): unknown {
  let json: string
  let value: unknown
  try {
    json = withStorableEscapes(utf8.decode(bytes))
    value = JSON.parse(json)
  } catch (error) {
    const cause = error instanceof SyntaxError ? `valid JSON: ${error.message}` : 'UTF-8 text'
    throw new HttpProblem(400, 'invalid', `The body is not ${cause}`)
  }
  refuseDeepNesting(value, 0)
  return restoreLongIntegers(json, value)
}

// An escaped backslash and a whole surrogate pair are matched only to step over them.
const ESCAPE = /\\(?:\\|ud[89ab]..\\ud[c-f]..|(u0000)|(ud[89a-f]..))/gi

/** PostgreSQL refuses NUL and half a surrogate pair. Each becomes a visible stand-in. */
function withStorableEscapes(json: string): string {
  if (!json.includes('\\u')) return json
  return json.replace(ESCAPE, (escape, nul?: string, half?: string) => {
    if (nul) return '\u2400'
    return half ? '\uFFFD' : escape
  })
}

/** The same stand-ins, for text that did not come through `parseJsonBody`. */
export function storableText(text: string): string {
  if (!text.includes('\0') && text.isWellFormed()) return text
  return text.replace(/[\0\p{Surrogate}]/gu, (found) => (found === '\0' ? '\u2400' : '\uFFFD'))
}

function refuseDeepNesting(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return
  if (depth >= DEEPEST) {
    throw new HttpProblem(400, 'too_deep', `The body is nested more than ${DEEPEST} levels deep`)
  }
  for (const inner of Object.values(value)) refuseDeepNesting(inner, depth + 1)
}
