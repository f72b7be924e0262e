import type { Message } from '../../../../contract/messages.js'
import { plainMessage } from '../../messages/messages.js'
import { reasoningIn } from '../../turns.js'
import { readResponse } from './shapes/bodies.js'
import type { SpanNode } from './span-tree.js'

/** What the calls up to the answer reasoned. Without them, what the app's own output holds. */
export function turnReasoning(calls: SpanNode[], sinceQuestion: Message[], appOutput?: string) {
  const replies = calls.flatMap(({ reading }) => reading.reply ?? [])
  const ofCalls = reasoningIn([...sinceQuestion, ...replies])
  if (ofCalls || !appOutput) return ofCalls
  const returned = readResponse(appOutput).reply ?? plainMessage('assistant', appOutput) ?? []
  return reasoningIn(returned.slice(returned.findLastIndex(({ role }) => role === 'user') + 1))
}
