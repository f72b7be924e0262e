import type { Subject } from './subject.js'
import { tracesOf, type Work } from './work.js'

/** Work, and the subject as it was before it. */
export interface Step {
  subject: Subject
  work: Work
}

/** What reverses a step on the server. It goes after the step, which may still be pending. */
export function reversalOf({ subject, work }: Step): Work[] {
  const { traceId, kind } = work
  if (kind === 'skip' || kind === 'dismiss' || kind === 'ask') {
    return [{ kind: 'take-back', traceId, undo: kind }]
  }
  if (kind !== 'label') return []
  const { verdict, note } = work.input
  const others = (work.together ?? []).map((other): Work => ({
    kind: 'undo',
    traceId: other,
    revision: 0,
    shared: { verdict, note },
  }))
  return [{ kind: 'undo', traceId, revision: subject.label?.revision ?? 0 }, ...others]
}

/** How a step moves the header's counts. `direction` is -1 when it is undone. */
export function countsMovedBy({ subject, work }: Step, direction: 1 | -1) {
  const others = tracesOf(work).length - 1
  const isNewLabel = work.kind === 'label' && !subject.label
  const leavesQueue = subject.item?.lane === 'priority' && work.kind !== 'skip'
  return {
    labelled: direction * (others + Number(isNewLabel)),
    waiting: -direction * (others + Number(leavesQueue)),
  }
}
