import type { Answer } from '../client/answer-types.js'
import type { Placement } from './placement.js'
import { reportLeave } from './reading.js'

/** Where a message waits for its answer. */
export interface Asker {
  onNextAnswer?: (answer: Answer) => void
}

/** Stands for the conversation that a first message is about to start. */
export const unstarted: Asker = {}

export interface Conversation extends Asker {
  /** Those now in the page. */
  placements: Set<Placement>
  /** The newest answer, which a virtual list may have unmounted. */
  last: Placement
  /** The user wrote after the last answer, so the next new one is its successor. */
  replied?: boolean
  /** The page's address when the conversation was last known to be in it. */
  address: string
  left?: boolean
  known: WeakSet<Answer>
}

/** Conversations in this page, by project and id. */
export const conversations = new Map<string, Conversation>()

function keyOf({ answer: { options } }: Placement): string {
  return `${options.publicKey} ${options.conversationId ?? ''}`
}

/** Scrolling up a virtual list also mounts answers not met before, and those are older. */
function isNewest(placement: Placement, { last, placements, replied }: Conversation): boolean {
  if (placement.answer.options.streaming || replied) return true
  if (!placements.has(last)) return placement.anchor === last.anchor && placements.size === 0
  // React makes the new rows before it removes the old, and a removed one has no position.
  if (!last.anchor.isConnected) return false
  const position = last.anchor.compareDocumentPosition(placement.anchor)
  return Boolean(position & Node.DOCUMENT_POSITION_FOLLOWING)
}

function passQuestion(asker: Asker, answer: Answer) {
  asker.onNextAnswer?.(answer)
  asker.onNextAnswer = unstarted.onNextAnswer = undefined
}

export function joinConversation(placement: Placement): Conversation {
  const key = keyOf(placement)
  const existing = conversations.get(key)
  const conversation: Conversation = existing ?? {
    placements: new Set(),
    last: placement,
    address: '',
    known: new WeakSet(),
  }
  conversations.set(key, conversation)
  const { answer } = placement
  const previous = conversation.last.answer
  if (!existing) passQuestion(unstarted, answer)
  if (answer === previous) {
    conversation.last = placement
  } else if (!conversation.known.has(answer) && isNewest(placement, conversation)) {
    conversation.last = placement
    conversation.replied = false
    if (previous.regenerated) answer.question = previous.question
    passQuestion(conversation, answer)
  }
  conversation.known.add(answer)
  conversation.placements.add(placement)
  markPresent(conversation)
  return conversation
}

function markPresent(conversation: Conversation): void {
  conversation.address = location.href
  conversation.left = false
}

export function leaveConversation(conversation: Conversation): void {
  // An answer that was given its conversation id late has moved on, not left.
  if (conversation.left || conversations.get(keyOf(conversation.last)) !== conversation) return
  conversation.left = true
  reportLeave(conversation.last)
}

export function isRendered({ placements }: Conversation): boolean {
  return [...placements].some(({ anchor }) => anchor.getClientRects().length > 0)
}

/**
 * A route change is a new address with the conversation gone. Neither alone is one: chats rewrite
 * the address while the first answer streams, and virtual lists unmount answers.
 */
export function settleRoutes(): void {
  for (const [key, conversation] of conversations) {
    if (isRendered(conversation)) markPresent(conversation)
    else if (conversation.address !== location.href) leaveConversation(conversation)
    if (conversation.placements.size === 0) conversations.delete(key)
  }
}
