import type { Case } from '../../../contract/cases.js'

export interface Format {
  extension: string
  /** For a file that has one name, whatever the dataset. */
  fileName?: string
  contentType: string
  /** The same cases always give the same text. `pages` may be called more than once. */
  write: (pages: () => AsyncIterable<Case[]>, dataset: { name: string }) => AsyncIterable<string>
  /** What a file in this format cannot carry. */
  drops: string[]
}

export const JSON_LINES = 'application/x-ndjson; charset=utf-8'
export const CATEGORY_DETAILS = 'category ids and definitions'

export function eachCase(line: (evalCase: Case) => string): Format['write'] {
  return async function* (pages) {
    for await (const page of pages()) yield page.map(line).join('')
  }
}
