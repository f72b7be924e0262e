import type {
  Label,
  LabelPage,
  LabelRevision,
  RevisionList,
} from '../../../server/contract/labels.js'
import type { ClaimReply, ReviewView } from '../../../server/contract/queue.js'
import { api } from '../../platform/api.js'
import { currentUser } from '../../platform/session.js'
import { currentScope } from './scope.js'

/** What is on the review screen. */
export interface Subject {
  view: ReviewView
  /** Set when it came from the queue. */
  item?: NonNullable<ClaimReply['item']>
  /** The annotator's own earlier label. */
  label?: Label
}

/** The categories that the trace has from a lead or a colleague, and not from this annotator. */
export function filedByOthers({ label }: Subject): string[] {
  return label?.categoryIds.filter((id) => !label.chosenCategoryIds.includes(id)) ?? []
}

export function readView(traceId: string): Promise<ReviewView> {
  return api.get(`/api/v1/review/${encodeURIComponent(traceId)}`, { queue: currentScope().queue })
}

export async function readOwnLabel(traceId: string): Promise<Label | undefined> {
  const { labels } = await api.get<LabelPage>('/api/v1/labels', { traceId, mine: true })
  return labels.find(({ annotator }) => annotator === currentUser().email)
}

/** Newest first. */
export async function readRevisions(labelId: number): Promise<LabelRevision[]> {
  const { revisions } = await api.get<RevisionList>(`/api/v1/labels/${labelId}/revisions`)
  return revisions.toSorted((a, b) => b.revision - a.revision)
}

export async function openTrace(traceId: string): Promise<Subject> {
  const [view, label] = await Promise.all([readView(traceId), readOwnLabel(traceId)])
  return { view, label }
}
