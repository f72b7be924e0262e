import { isDeepStrictEqual } from 'node:util'
import type { FieldChange } from '../../../contract/dataset-versions.js'

const LONGEST_VALUE = 1000
const SHOWN_BEFORE_CHANGE = 200

type Fields = Record<string, unknown>

export function fieldChanges(older: Fields, newer: Fields): FieldChange[] {
  return Object.keys({ ...newer, ...older })
    .filter((field) => !isDeepStrictEqual(older[field], newer[field]))
    .map((field) => {
      const before = textOf(older[field])
      const after = textOf(newer[field])
      const start = excerptStart(before ?? '', after ?? '')
      return {
        field,
        before: before && excerpt(before, start),
        after: after && excerpt(after, start),
      }
    })
}

function textOf(value: unknown): string | null {
  if (value === null || value === undefined) return null
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2)
}

/** Long values are shown from just before their first difference. */
function excerptStart(before: string, after: string): number {
  if (Math.max(before.length, after.length) <= LONGEST_VALUE) return 0
  let same = 0
  while (same < before.length && before[same] === after[same]) same += 1
  return Math.max(0, same - SHOWN_BEFORE_CHANGE)
}

function excerpt(text: string, start: number): string {
  const end = start + LONGEST_VALUE
  const shown = text.slice(start, end).toWellFormed()
  return `${start > 0 ? '…' : ''}${shown}${end < text.length ? '…' : ''}`
}
