import { isSafeNumber, LosslessNumber, parse } from 'lossless-json'
import { stringifyLongIntegers } from '../../../contract/long-integers.js'

export type Fields = Record<string, unknown>

const DEEPEST = 100
const LONGEST_NAME = 256
const STARTS_AS_JSON = /^\s*[[{"]/
const MAY_ROUND = /[:,[]\s*-?(?:[\d.]{16}|[\d.]+[eE])/

/** What a text holds as JSON, with exact numbers. Anything else comes back as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !STARTS_AS_JSON.test(value)) return value
  try {
    const parsed: unknown = MAY_ROUND.test(value) ? parseExactly(value) : JSON.parse(value)
    return isTooDeep(parsed, 0) ? value : parsed
  } catch {
    return value
  }
}

function parseExactly(json: string): unknown {
  return parse(json, null, {
    parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  })
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (depth >= DEEPEST) return true
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (isTooDeep(inner, depth + 1)) return true
  }
  return false
}

export function isFields(value: unknown): value is Fields {
  if (typeof value !== 'object' || value === null) return false
  return !Array.isArray(value) && !(value instanceof LosslessNumber)
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {}
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return []
  return Array.isArray(value) ? value : [value]
}

/** Text as it is and other values as JSON, with stand-ins for what PostgreSQL refuses. */
export function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined
  if (typeof value !== 'string') return stringifyLongIntegers(value)
  return value.toWellFormed().replaceAll('\0', '\u2400')
}

/** A short text or a number, such as an id or a model. */
export function nameOf(value: unknown): string | undefined {
  if (isFields(value) || Array.isArray(value)) return undefined
  return textOf(value)?.trim().slice(0, LONGEST_NAME).toWellFormed() || undefined
}

export function numberOf(value: unknown): number | undefined {
  const isNumeric = value instanceof LosslessNumber || (typeof value === 'string' && value !== '')
  const number = isNumeric ? Number(String(value)) : value
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined
}

export function flagOf(value: unknown): boolean | undefined {
  if (value === true || value === 'true') return true
  return value === false || value === 'false' ? false : undefined
}

/** Gives `target` the values of `source` that it lacks. */
export function fill<Target extends object>(target: Target, source: Partial<Target>): Target {
  for (const key in source) {
    const value = source[key]
    if (value !== undefined) target[key] ??= value
  }
  return target
}

export function withoutUnknowns<Known extends object>(fields: Known): Known {
  const known = {} as Known
  return fill(known, fields)
}
