import type { LabelInput } from '../../../server/contract/labels.js'
import type { DismissReply, TakeBackRequest } from '../../../server/contract/queue.js'
import { api, ApiError, messageOf } from '../../platform/api.js'
import { toastError } from '../../ui/toast.js'
import type { Draft } from './draft.js'
import { flowStrings } from './flow-strings.js'
import { makeCategory } from './form/make-category.js'
import { labelTogether } from './label-together.js'
import { readOwnLabel, readRevisions } from './subject.js'

export interface SaveExtras {
  dataset?: string
  /** Similar items that get the same label. */
  together?: string[]
  /** Names of categories that could not be made yet. */
  newCategories?: string[]
}

interface Undo {
  kind: 'undo'
  /** The one to go back to, and 0 for no label. */
  revision: number
  /** For a similar item: the words that it was to get with the item on screen. */
  shared?: Pick<LabelInput, 'verdict' | 'note'>
}

/** One thing that an annotator did. Sending it twice has the effect of sending it once. */
export type Work = { traceId: string; draft?: Draft } & (
  | ({ kind: 'label'; input: LabelInput; queue?: number } & SaveExtras)
  | { kind: 'ask'; question: string }
  | { kind: 'skip' | 'dismiss' }
  | { kind: 'take-back'; undo: TakeBackRequest['undo'] }
  | Undo
)

const PASSING_STATUSES = new Set([0, 401, 408, 429])

/** Whether the server has refused for good, so that trying again cannot help. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status < 500 && !PASSING_STATUSES.has(error.status)
}

export function tracesOf(work: Work): string[] {
  return work.kind === 'label' ? [work.traceId, ...(work.together ?? [])] : [work.traceId]
}

async function addCase(dataset: string, traceIds: string[]) {
  try {
    await api.post(`/api/v1/datasets/${encodeURIComponent(dataset)}/cases`, { traceIds })
  } catch (error) {
    if (!isRefusal(error)) throw error
    toastError(flowStrings.noCase(messageOf(error)))
  }
}

/** The save being undone may have been refused, have changed nothing or be undone already. */
async function undoLabel(traceId: string, { revision, shared }: Undo) {
  const label = await readOwnLabel(traceId)
  const [latest] = label ? await readRevisions(label.id) : []
  if (!latest || (latest.restores ?? latest.revision) <= revision) return
  // A similar item that was left out has a label of its own, which must stay.
  const isShared = latest.verdict === shared?.verdict && latest.note === (shared.note ?? null)
  if (shared && (!isShared || latest.correction || latest.correctCall)) return
  await api.post('/api/v1/labels/undo', { traceId })
  // It does not come back to the screen.
  if (shared) await api.post('/api/v1/queue/release', { traceId })
}

async function withCategories(input: LabelInput, names: string[]): Promise<LabelInput> {
  const categoryIds = [...(input.categoryIds ?? [])]
  for (const name of names) categoryIds.push((await makeCategory(name)).id)
  return { ...input, categoryIds }
}

async function dismiss(traceId: string) {
  const { held } = await api.post<DismissReply>('/api/v1/queue/dismiss', { traceIds: [traceId] })
  if (held.length > 0) throw new ApiError(409, 'held', flowStrings.notDismissed)
}

export async function sendWork(work: Work): Promise<unknown> {
  const { traceId } = work
  switch (work.kind) {
    case 'label': {
      const input = await withCategories(work.input, work.newCategories ?? [])
      await labelTogether(input, work.together ?? [], work.queue)
      await api.post('/api/v1/labels', input)
      return work.dataset && addCase(work.dataset, [traceId])
    }
    case 'ask':
      return api.post('/api/v1/queue/ask', { traceId, question: work.question })
    case 'skip':
      return api.post('/api/v1/queue/release', { traceId, skip: true })
    case 'dismiss':
      return dismiss(traceId)
    case 'take-back':
      return api.post('/api/v1/queue/take-back', { traceId, undo: work.undo })
    default:
      return work.kind === 'undo' && undoLabel(traceId, work)
  }
}
