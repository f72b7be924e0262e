import type { Hold } from '../../../server/contract/queue.js'
import { announceHolding } from '../../platform/realtime.js'
import { liveCounts } from './counts.js'
import { keepDraft } from './draft.js'
import { openHolds } from './holds.js'
import { queueSave, sendPending, unsentSaves } from './pending-saves.js'
import type { Scope } from './scope.js'
import { openTrace, readView, type Subject } from './subject.js'
import { openSupply } from './supply.js'
import { countsMovedBy, reversalOf, type Step } from './undo.js'
import { tracesOf, type Work } from './work.js'

const MOST_UNDONE = 50

type Screen =
  { is: 'loading' | 'empty' } | { is: 'failed'; error: unknown } | { is: 'open'; subject: Subject }

export type Visit = ReturnType<typeof openVisit>

/** Shows the annotator's own latest save, whether or not the server has it. */
async function openLatest(traceId: string): Promise<Subject> {
  const unsent = () => unsentSaves().findLast(({ work }) => work.traceId === traceId)
  if (unsent()) await sendPending()
  const subject = await openTrace(traceId)
  const draft = unsent()?.work.draft
  if (draft) keepDraft(subject, draft)
  return subject
}

/** One stay at one address: the queue of a scope, or the given trace. */
export function openVisit(scope: Scope, given: string | undefined, onChange: () => void) {
  const holds = openHolds(onChange)
  const supply = given ? undefined : openSupply(scope, holds)
  const counts = liveCounts(scope, onChange)
  const steps: Step[] = []
  let main: Screen = { is: 'loading' }
  /** Another trace, shown in place of the main one, which stays held. */
  let aside: Subject | undefined
  let advancing: Promise<void> | undefined
  /** The trace that the annotator chose to label though it is not theirs. */
  let insistedOn: string | undefined
  let latestOpening = 0
  let restored = 0
  let closed = false

  const mainSubject = () => (main.is === 'open' ? main.subject : undefined)
  const shown = () => aside ?? mainSubject()

  function changed(): void {
    if (closed) return
    const subject = shown()
    holds.showOpened(subject?.item ? undefined : subject?.view.traceId)
    supply?.keepPlace(mainSubject()?.item)
    announceHolding({ current: subject?.view.traceId ?? null })
    onChange()
  }

  /** Set when what is on screen is not this annotator's. Any closed trace can be opened by its id. */
  function loss(): Hold | undefined {
    const subject = shown()
    if (!subject || subject.view.traceId === insistedOn) return undefined
    const hold = holds.lossOf(subject.view.traceId)
    return subject.item || hold?.state === 'taken' ? hold : undefined
  }

  async function fetchMain(closedConversation?: string | null): Promise<void> {
    try {
      const subject = await (given ? openLatest(given) : supply?.take(closedConversation))
      main = subject ? { is: 'open', subject } : { is: 'empty' }
    } catch (error) {
      main = { is: 'failed', error }
    }
    advancing = undefined
    changed()
  }

  function advance(closedConversation?: string | null): Promise<void> {
    return (advancing ??= fetchMain(closedConversation))
  }

  function moveOn(closedConversation?: string | null): void {
    main = { is: 'loading' }
    // A prefetched item comes before this, so the screen never blinks.
    setTimeout(changed)
    void advance(closedConversation)
  }

  function replace(subject: Subject, next: Subject): void {
    if (aside === subject) aside = next
    else if (mainSubject() === subject) main = { is: 'open', subject: next }
    changed()
  }

  function restoreDraft(subject: Subject, { draft }: Work): void {
    if (draft) keepDraft(subject, draft)
    restored++
    changed()
  }

  async function open(traceId: string): Promise<Subject | undefined> {
    const opening = ++latestOpening
    const other = traceId === mainSubject()?.view.traceId ? undefined : await openLatest(traceId)
    if (opening !== latestOpening) return undefined
    aside = other
    changed()
    return shown()
  }

  function closeAside(): void {
    latestOpening++
    aside = undefined
    changed()
  }

  /** A given trace stays on screen, so its next save revises this one. */
  function stayOn(subject: Subject, work: Work): void {
    if (work.kind !== 'label') return
    const reread = async () => {
      const { label } = await openLatest(work.traceId)
      const now = mainSubject()
      if (now?.view.traceId === subject.view.traceId) replace(now, { ...now, label })
    }
    reread().catch(() => null)
  }

  /** Stores the work and moves on. False when its subject has already left the screen. */
  function finish(work: Work): boolean {
    const subject = shown()
    if (subject?.view.traceId !== work.traceId) return false
    queueSave(work)
    latestOpening++
    if (steps.push({ subject, work }) > MOST_UNDONE) steps.shift()
    counts.move(countsMovedBy({ subject, work }, 1))
    holds.forget(tracesOf(work))

    const closes = work.kind === 'label' && work.input.closeConversation
    const conversation = closes ? subject.view.trace?.conversationId : undefined
    const held = mainSubject()?.view
    const endsHeld =
      held &&
      (tracesOf(work).includes(held.traceId) ||
        (conversation && held.trace?.conversationId === conversation))
    aside = undefined
    if (supply && endsHeld) {
      holds.forget([held.traceId])
      moveOn(conversation)
    } else {
      if (subject === mainSubject()) stayOn(subject, work)
      changed()
    }
    return true
  }

  /** False when there is nothing to undo. */
  async function undo(): Promise<boolean> {
    const step = steps.pop()
    if (!step) return false
    for (const work of reversalOf(step)) queueSave(work)
    counts.move(countsMovedBy(step, -1))
    await advancing
    const { subject } = step
    closeAside()
    if (subject.view.traceId === mainSubject()?.view.traceId) {
      main = { is: 'open', subject: { ...subject, item: mainSubject()?.item } }
    } else if (subject.item) {
      supply?.takeBack(subject.view.traceId, mainSubject())
      main = { is: 'open', subject }
    } else aside = subject
    restoreDraft(subject, step.work)
    sendPending()
      .then(holds.confirm)
      .catch(() => null)
    return true
  }

  /** Brings in a first item, a trace that was late, or a comment that followed its vote. */
  async function refreshScreen(): Promise<void> {
    if (main.is !== 'open') await advance()
    const subject = shown()
    if (!subject) return
    const view = await readView(subject.view.traceId)
    if (JSON.stringify(view) !== JSON.stringify(subject.view))
      replace(subject, { ...subject, view })
  }

  void advance()

  return {
    given,
    screen: (): Screen => (aside ? { is: 'open', subject: aside } : main),
    counts: counts.current,
    isAside: () => aside !== undefined,
    holdsItem: () => mainSubject()?.item !== undefined,
    canUndo: () => steps.length > 0,
    /** Goes up when a draft is put back, which the form must then read again. */
    restored: () => restored,
    open,
    closeAside,
    finish,
    undo,
    loss,
    refresh: () => Promise.allSettled([holds.confirm(), counts.refresh(), refreshScreen()]),

    insist(): void {
      insistedOn = shown()?.view.traceId
      changed()
    },

    /** Its draft stays in the list of drafts. */
    leaveLost(): void {
      const subject = mainSubject()
      if (!subject) return
      void holds.giveBack([subject.view.traceId])
      moveOn()
    },

    async reopen(work: Work): Promise<void> {
      const subject = await open(work.traceId)
      if (subject) restoreDraft(subject, work)
    },

    close(): void {
      closed = true
      supply?.close()
      holds.close()
      announceHolding({ current: null })
    },
  }
}
