import type { CaseContent } from '../../../contract/cases.js'
import { digestOf } from './basis.js'

const LOOKUPS = ['toolResults', 'documents'] as const

export const isLookup = (field: string) => LOOKUPS.some((lookup) => lookup === field)

/** The stored lookups, cut where the judgment cuts now. What a person dropped stays dropped. */
export function moveCut(stored: CaseContent, judged: CaseContent): CaseContent {
  function beforeCut<Field extends (typeof LOOKUPS)[number]>(field: Field) {
    const later = new Set(judged.afterCut?.[field].map(digestOf))
    const earlier = new Set(judged[field].map(digestOf))
    const staying = stored[field].filter((one) => {
      const digest = digestOf(one)
      // The same call may be on both sides of the cut, and then stays once.
      return earlier.delete(digest) || !later.has(digest)
    })
    const returning = stored.afterCut?.[field].filter((one) => earlier.delete(digestOf(one)))
    return [...staying, ...(returning ?? [])] as CaseContent[Field]
  }
  return { ...stored, toolResults: beforeCut('toolResults'), documents: beforeCut('documents') }
}
