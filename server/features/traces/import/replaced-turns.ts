import type { ChatDraft, TurnDraft } from '../draft.js'

/** A turn that was regenerated or edited stays a trace, but the turns after it never saw it. */
export function dropFromHistory(draft: ChatDraft, replaced: Set<TurnDraft>): void {
  let dropped = 0
  for (const [index, turn] of draft.turns.entries()) {
    const next = draft.turns[index + 1]
    const length = (next?.historyLength ?? Infinity) - turn.historyLength
    turn.historyLength -= dropped
    if (replaced.has(turn)) dropped += draft.chat.splice(turn.historyLength, length).length
  }
}
