import type { Label, LabelInput, ToolCall, Verdict } from '../../../server/contract/labels.js'
import { currentProject, currentUser } from '../../platform/session.js'
import { callToSave, faultIn, flaggedCall, isUnchanged } from './form/call-draft.js'
import type { Subject } from './subject.js'

const PREFIX = 'tellback.draft.'
/** A correction holds trace text, which must not stay in a browser for good. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000

export interface Draft {
  verdict: Verdict | null
  note: string
  categoryIds: string[]
  /** Names of categories that the server could not be reached to make. */
  newCategories?: string[]
  /** Null until the annotator starts one. */
  correction: string | null
  correctCall?: ToolCall | null
  highlights: Label['highlights']
  failingStep: number | null
  /** Whether the note is a question for a lead. */
  asking: boolean
}

interface Kept {
  draft: Draft
  keptAt: number
}

const ownPrefix = () => `${PREFIX}${currentUser().id}.${currentProject().id}.`

function storageKey({ view }: Subject): string {
  return `${ownPrefix()}${view.traceId}`
}

export interface Unfinished extends Kept {
  traceId: string
}

/** A verdict alone is not worth coming back for. */
function hasContent({ draft }: Kept): boolean {
  const lists = [draft.categoryIds, draft.newCategories ?? [], draft.highlights]
  const isMarked = draft.failingStep !== null || lists.some(({ length }) => length > 0)
  return Boolean(draft.note || draft.correction || draft.correctCall) || isMarked
}

/** Newest first. */
export function unfinishedDrafts(): Unfinished[] {
  const prefix = ownPrefix()
  const drafts = Object.keys(localStorage).flatMap((key) => {
    const kept = key.startsWith(prefix) && read(key)
    return kept && hasContent(kept) ? [{ ...kept, traceId: key.slice(prefix.length) }] : []
  })
  return drafts.toSorted((a, b) => b.keptAt - a.keptAt)
}

export function hasDraft(traceId: string): boolean {
  return unfinishedDrafts().some((one) => one.traceId === traceId)
}

function read(key: string): Kept | null {
  return JSON.parse(localStorage.getItem(key) ?? 'null')
}

export function dropOldDrafts(): void {
  for (const key of Object.keys(localStorage)) {
    const kept = key.startsWith(PREFIX) && read(key)
    if (kept && Date.now() - kept.keptAt > KEPT_MS) localStorage.removeItem(key)
  }
}

/** Unsaved work in this browser, else the annotator's earlier label, else a blank form. */
export function draftFor(subject: Subject): Draft {
  if (subject.view.erased) dropDraft(subject)
  const kept = read(storageKey(subject))
  if (kept) return kept.draft
  const { label } = subject
  return {
    verdict: label?.verdict ?? null,
    note: label?.note ?? '',
    categoryIds: label?.chosenCategoryIds ?? [],
    correction: label?.correction ?? null,
    correctCall: label?.correctCall,
    highlights: label?.highlights ?? [],
    failingStep: label?.failingStep ?? null,
    asking: false,
  }
}

/** False when the browser has no room for it. */
export function keepDraft(subject: Subject, draft: Draft): boolean {
  const kept: Kept = { draft, keptAt: Date.now() }
  try {
    localStorage.setItem(storageKey(subject), JSON.stringify(kept))
    return true
  } catch {
    return false
  }
}

export function dropDraft(subject: Subject): void {
  localStorage.removeItem(storageKey(subject))
}

/** A text box rewrites line endings, which is not a change by the annotator. */
export function comparable(text: string | null | undefined): string {
  return (text ?? '').replaceAll(/\r\n?/g, '\n').trim()
}

export function unmadeCategories(draft: Draft, verdict: Verdict | null): string[] {
  return verdict === 'fail' ? (draft.newCategories ?? []) : []
}

/** The call in the form, unless it is still the flagged one. */
export function changedCall({ trace }: Subject['view'], { correctCall, failingStep }: Draft) {
  return correctCall && !isUnchanged(correctCall, flaggedCall(trace, failingStep))
    ? correctCall
    : null
}

function correctCallOf(view: Subject['view'], draft: Draft): ToolCall | undefined {
  const call = changedCall(view, draft)
  if (!call) return undefined
  const fault = faultIn(call)
  if (fault) throw new Error(fault)
  return callToSave(call)
}

/** Throws if the right call has no name, or arguments that are not a JSON object. */
export function labelOf({ view }: Subject, draft: Draft, verdict: Verdict): LabelInput {
  const correction = comparable(draft.correction)
  const corrected = correction !== '' && correction !== comparable(view.trace?.answer)
  // A category and a failing step describe a failure, so a pass has neither.
  const failed = verdict === 'fail'
  return {
    traceId: view.traceId,
    verdict,
    note: draft.note.trim() || undefined,
    categoryIds: failed ? draft.categoryIds : [],
    correction: corrected ? draft.correction : undefined,
    correctCall: failed ? correctCallOf(view, draft) : undefined,
    highlights: draft.highlights,
    failingStep: failed ? draft.failingStep : null,
  }
}
