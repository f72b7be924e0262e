import type { Message } from '../../contract/messages.js'
import type { Step } from '../../contract/traces.js'
import { isControlFlow } from './messages/control-flow.js'
import { joinReasoning } from './messages/reasoning.js'

export interface Reply {
  answer: string | null
  steps: Step[]
}

/** Takes the leading system messages off a chat. */
export function splitSystemPrompt(messages: Message[]) {
  const firstTurn = messages.findIndex(({ role }) => role !== 'system')
  const count = firstTurn === -1 ? messages.length : firstTurn
  const prompts = messages.slice(0, count).map(({ content }) => content)
  return { systemPrompt: prompts.join('\n\n') || null, chat: messages.slice(count) }
}

export function withPrompt(prompt: string | undefined, messages: Message[] = []): Message[] {
  return prompt ? [{ role: 'system', content: prompt }, ...messages] : messages
}

/** Reads what followed a question: tool calls become steps, and the closing text is the answer. */
export function readReply(messages: Message[]): Reply {
  const steps: Step[] = []
  const unanswered: Step[] = []
  const replies = messages.filter(({ role }) => role === 'assistant')
  const hasAgents = new Set(replies.flatMap(({ name }) => name ?? [])).size > 1
  let speaker: Pick<Step, 'agent'> = {}
  let said: string[] = []

  function keepAsStep() {
    if (said.length > 0)
      steps.push({ kind: 'model', name: '', ...speaker, output: said.join('\n\n') })
    said = []
  }

  for (const message of messages) {
    if (message.role === 'tool') {
      const { name = '', content, isError } = message
      const result = {
        output: content,
        ...(isError && !isControlFlow(content) && { error: content || 'Error' }),
      }
      const call = takeCall(unanswered, message)
      if (call) Object.assign(call, result)
      else steps.push({ kind: 'tool', name, ...result })
    }
    if (message.role !== 'assistant') continue
    // What one agent tells another is a step, and only the last speaks to the user.
    if (hasAgents && message.name && message.name !== speaker.agent) {
      keepAsStep()
      speaker = { agent: message.name }
    }
    if (message.content) said.push(message.content)
    if (!message.toolCalls) continue
    keepAsStep()
    for (const { id, name, arguments: input } of message.toolCalls) {
      const call: Step = { kind: 'tool', name, ...speaker, input, callId: id }
      steps.push(call)
      unanswered.push(call)
    }
  }
  if (said.length > 0) return { answer: said.join('\n\n'), steps }
  // A turn that ends in a tool call, such as a transfer, answered with what it said last.
  const spoken = steps.findLast(({ kind }) => kind === 'model')
  return { answer: spoken?.output ?? null, steps: steps.filter((step) => step !== spoken) }
}

/** All that the model reasoned in these messages. */
export function reasoningIn(messages: Message[]): string | undefined {
  return joinReasoning(messages.map(({ reasoning }) => reasoning))
}

function takeCall(unanswered: Step[], result: Message): Step | undefined {
  const index = unanswered.findIndex((call) => {
    if (result.toolCallId && call.callId) return call.callId === result.toolCallId
    return !result.name || call.name === result.name
  })
  return index === -1 ? undefined : unanswered.splice(index, 1)[0]
}
