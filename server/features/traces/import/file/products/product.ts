import { isLosslessNumber, parse } from 'lossless-json'
import type { ImportField, ImportLayout, ImportRow } from '../../../../../contract/import.js'

/** Another product's export, turned into rows of a layout that the server reads. */
export interface Product {
  name: string
  layout: ImportLayout
  /** The columns that tell its exports from other files. */
  marks: string[]
  /** What its columns mean. */
  fields: Record<string, ImportField | 'metadata' | 'score'>
  /** `cell` gives the text of a column by its name, unless the user chose to ignore it. */
  rowsOf(row: ImportRow, cell: (name: string) => string | undefined): ImportRow[]
  /** What the export has lost of this row. */
  warningOf?(row: ImportRow): string | undefined
}

export type Fields = Record<string, unknown>

export function jsonOf(cell: string | undefined): unknown {
  return cell ? parse(cell, null, { onDuplicateKey: ({ newValue }) => newValue }) : undefined
}

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {}
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

/** A text or a number, as a cell holds it. */
export function cellOf(value: unknown): string | undefined {
  if (isLosslessNumber(value)) return value.toString()
  return typeof value === 'string' && value.trim() ? value : undefined
}
