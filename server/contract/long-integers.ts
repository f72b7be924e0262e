import { isLosslessNumber, stringify } from 'lossless-json'

// Escapes and quotes are matched to know when the scan is inside a string.
const TOKEN = /\\.|"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g

const sentAsNumbers = new WeakMap<object, Set<string>>()

/**
 * Takes valid JSON and what `JSON.parse` made of it. An integer that was rounded becomes its decimal
 * text, which any id field accepts. The parser of lossless-json needs 1 GB for a 30 MB body.
 */
export function restoreLongIntegers(json: string, parsed: unknown): unknown {
  if (!wasRounded(parsed)) return parsed
  let inString = false
  const quoted = json.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString
    return inString || token === '"' || Number.isSafeInteger(Number(token)) ? token : `"${token}"`
  })
  const exact: unknown = JSON.parse(quoted)
  remember(exact, parsed)
  return exact
}

/** JSON in which those integers are bare numbers again, as they were sent. */
export function stringifyLongIntegers(value: unknown): string {
  return (holdsLongNumber(value) ? stringify(value, asNumber) : JSON.stringify(value)) ?? ''
}

function holdsLongNumber(value: unknown): boolean {
  if (!isContainer(value)) return typeof value === 'bigint'
  if (sentAsNumbers.has(value) || isLosslessNumber(value)) return true
  return Object.values(value).some(holdsLongNumber)
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}

function wasRounded(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER
  return isContainer(value) && Object.values(value).some(wasRounded)
}

function remember(exact: unknown, rounded: unknown): void {
  if (!isContainer(exact) || !isContainer(rounded)) return
  for (const [key, value] of Object.entries(exact)) {
    if (typeof value === typeof rounded[key]) remember(value, rounded[key])
    else sentAsNumbers.set(exact, (sentAsNumbers.get(exact) ?? new Set<string>()).add(key))
  }
}

function asNumber(this: object, key: string, value: unknown): unknown {
  return sentAsNumbers.get(this)?.has(key) ? BigInt(String(value)) : value
}
