import type { Case } from '../../../contract/cases.js'
import type { ExportFormat } from '../../../contract/datasets.js'
import { metadataOf } from './case-parts.js'
import { asciiJsonLine } from './json-line.js'

export interface Format {
  extension: string
  /** For a file that has one name, whatever the dataset. */
  fileName?: string
  contentType: string
  /** The same cases always give the same text. `pages` may be called more than once. */
  write: (
    pages: () => AsyncIterable<Case[]>,
    dataset: { name: string; mainFile?: string },
  ) => AsyncIterable<string>
  /** What a file in this format cannot carry. */
  drops: string[]
  /** For a format that can hold only cases with an expected answer or call. */
  holds?: (evalCase: Case) => boolean
  /** The files that belong beside this one. */
  companions?: ExportFormat[]
  /** It has no cases in it. Any other companion matches its main file line for line. */
  isSetup?: boolean
  /** Users edit it, so an export never replaces it. */
  isKept?: boolean
}

export const JSON_LINES = 'application/x-ndjson; charset=utf-8'
export const CATEGORY_DETAILS = 'category ids and definitions'

/** For a format that has no place for a case's id, note and categories. */
export function companionOf({ extension, holds }: Format): Format {
  return {
    extension: extension.replace(/jsonl$/, 'companion.jsonl'),
    contentType: JSON_LINES,
    write: eachCase((evalCase) =>
      holds?.(evalCase) === false
        ? ''
        : asciiJsonLine({ id: evalCase.id, ...metadataOf(evalCase) }),
    ),
    drops: [
      'input',
      'root input',
      'tool definitions',
      'tool results',
      'documents',
      CATEGORY_DETAILS,
    ],
    holds,
  }
}

export function eachCase(line: (evalCase: Case) => string): Format['write'] {
  return async function* (pages) {
    for await (const page of pages()) yield page.map(line).join('')
  }
}
