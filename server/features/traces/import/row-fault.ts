import type * as z from 'zod'
import type { ImportRow } from '../../../contract/import.js'
import { describeIssues } from '../../../platform/http/problem.js'

/** Leaves one row out, with the rest of its conversation. */
export class RowFault extends Error {
  readonly line: number
  readonly sheet?: string

  constructor({ line, sheet }: ImportRow, reason: string) {
    super(reason)
    this.line = line
    this.sheet = sheet
  }
}

export function checked<Schema extends z.ZodType>(row: ImportRow, schema: Schema, value: unknown) {
  const parsed = schema.safeParse(value)
  if (!parsed.success) throw new RowFault(row, describeIssues(parsed.error))
  return parsed.data
}

export function quoted(cell: string): string {
  return `"${cell.slice(0, 60)}"`
}
