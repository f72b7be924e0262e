import type { ChatDraft, TurnDraft } from '../draft.js'

/** A turn that was regenerated or edited stays a trace, but the turns after it never saw it. */
export function dropFromHistory(draft: ChatDraft, replaced: Set<TurnDraft>): void {
  let dropped = 0
  for (const [index, turn] of draft.turns.entries()) {
    const next = draft.turns[index + 1]
    const length = (next?.historyLength ?? Infinity) - turn.historyLength
    turn.historyLength -= dropped
    if (replaced.size > 0 && turn.historyLength === 0)
      turn.details = { ...turn.details, opensChat: true }
    if (replaced.has(turn)) dropped += draft.chat.splice(turn.historyLength, length).length
  }
}

/**
 * Of the answers to one question at one point of a chat, all but the latest were regenerated,
 * unless two models answered side by side.
 */
export function markRegenerated({ turns }: ChatDraft): void {
  const earlier = new Map<string, TurnDraft>()
  const timeOf = ({ startedAt }: TurnDraft) => Number(startedAt ?? 0)
  for (const turn of turns.toSorted((one, other) => timeOf(one) - timeOf(other))) {
    const request = `${turn.historyLength} ${turn.question}`
    const before = earlier.get(request)
    const isComparison = before && timeOf(before) === timeOf(turn) && before.model !== turn.model
    if (before && !isComparison) before.details = { ...before.details, regenerated: true }
    earlier.set(request, turn)
  }
}
