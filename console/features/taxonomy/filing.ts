import type { Judgment, JudgmentPage } from '../../../server/contract/judgments.js'
import type { Filing, FilingReply } from '../../../server/contract/taxonomy.js'
import { api } from '../../platform/api.js'
import { strings } from './strings.js'

const LABELS_A_FILING = 500

/** A settled failure. `id` is that of its label, by which it is filed. */
export type Note = Judgment & { id: number }

interface NoteQuery {
  /** A category's id, or `none`. */
  category: string
  unsorted?: boolean
  search?: string
  cursor?: string | null
  limit: number
}

export async function readNotes(query: NoteQuery) {
  const page = await api.get<JudgmentPage>('/api/v1/judgments', { ...query, verdict: 'fail' })
  const items = page.judgments.flatMap((judgment): Note[] =>
    judgment.labelId === null ? [] : [{ ...judgment, id: judgment.labelId }],
  )
  return { items, nextCursor: page.nextCursor }
}

/** Throws if a note has stopped being a settled failure, once the others are filed. */
export async function fileNotes({ labelIds, add, remove }: Filing): Promise<void> {
  let unsettled = 0
  for (let start = 0; start < labelIds.length; start += LABELS_A_FILING) {
    const filing = { labelIds: labelIds.slice(start, start + LABELS_A_FILING), add, remove }
    const { notFailures } = await api.post<FilingReply>('/api/v1/taxonomy/filings', filing)
    unsettled += notFailures.length
  }
  if (unsettled > 0) throw new Error(strings.noLongerFailures(unsettled))
}

/** The number key of the category at this place in a list. Only the first nine have one. */
export function keyAt(index: number): string | undefined {
  return index < 9 ? String(index + 1) : undefined
}
