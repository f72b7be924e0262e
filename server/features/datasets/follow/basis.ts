import * as z from 'zod'
import type { CaseContent } from '../../../contract/cases.js'
import { rowKey } from '../../../platform/database/row-key.js'

/** The fields that come from the judgment, and from the text that it judged. */
export const FOLLOWED_FIELDS = [
  'verdict',
  'input',
  'prompt',
  'rootInput',
  'tools',
  'toolResults',
  'documents',
  'failingStep',
  'afterCut',
  'answer',
  'correction',
  'correctCall',
  'note',
  'highlights',
  'segments',
] as const

/** What a case last took from its judgment, as hashes. A field that differs from it was edited. */
export const basis = z.object({
  fields: z.record(z.string(), z.string()),
  /** For each check, the verdict and the expected answer that it was made for. */
  checks: z.record(z.string(), z.string()),
})
export type Basis = z.infer<typeof basis>

const ABSENT = digestOf(undefined)

export function basisOf(content: CaseContent): Basis {
  const fields = FOLLOWED_FIELDS.map((field) => [field, digestOf(content[field])] as const)
  return { fields: Object.fromEntries(fields), checks: {} }
}

export function editedFields(content: CaseContent, { fields }: Basis) {
  return FOLLOWED_FIELDS.filter((field) => digestOf(content[field]) !== (fields[field] ?? ABSENT))
}

/** The same for equal values, since the database does not keep the order of keys. */
export function digestOf(value: unknown): string {
  return rowKey(JSON.stringify(value ?? null, withSortedKeys))
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
}
