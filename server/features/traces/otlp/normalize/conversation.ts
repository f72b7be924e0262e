import type { Message } from '../../../../contract/messages.js'
import { splitSystemPrompt } from '../../turns.js'
import type { AppExchange } from './app-exchange.js'
import { quotes } from './passages.js'
import { type Asked, isOnly } from './question.js'
import type { Reading } from './reading.js'
import { lastQuestion } from './shapes/app-text.js'
import { withoutUnknowns } from '../../messages/values.js'

export interface Conversation {
  systemPrompt: string | null
  history: Message[]
  question: string | null
  questionFrom?: Asked['from']
  /** The message that the model got in place of the question. */
  prompt?: string
  /** Tool calls and results between the question and the answering call. */
  sinceQuestion: Message[]
  truncated: boolean
}

/** `calls` ends with the answering call. */
export function readConversation(
  calls: Reading[],
  app: AppExchange,
  findQuestion: (sent: string | undefined) => Asked,
): Conversation {
  // A provider that keeps the conversation is sent the question once, and then only tool results.
  const asking = calls.findLastIndex(({ messages, lost }) => lost || messages?.some(isUser))
  const call = calls[asking]
  const appHasMore = !call || (call.lost && (app.messages?.length ?? 0) > 1)
  const source: Reading = appHasMore && app.messages ? app : (call ?? calls.at(-1) ?? {})
  const { systemPrompt, chat } = splitSystemPrompt(source.messages ?? [])
  const system = joinPrompts(source.system ?? call?.system, systemPrompt)
  const later = calls.slice(asking + 1).flatMap(({ messages }) => messages ?? [])
  // Some frameworks record an agent's instructions only on its own span.
  const inherited = leadingPrompt(call) ?? app.system ?? leadingPrompt(app)
  const known = { systemPrompt: system ?? inherited, truncated: Boolean(source.lost) }

  if (source.lost === 'newest') {
    const endsInQuestion = app.question !== undefined && chat.at(-1)?.content === app.question
    const history = spoken(endsInQuestion ? chat.slice(0, -1) : chat)
    const { text, from } = findQuestion(undefined)
    return {
      ...known,
      history,
      question: text ?? null,
      questionFrom: text ? from : undefined,
      sinceQuestion: [],
    }
  }
  const { text, from } = findQuestion(lastQuestion(chat))
  const at = placeOf(text, chat)
  const sent = chat[at]?.content
  const isFilled = Boolean(sent && text && !isOnly(sent, text))
  const question = (isFilled || from === 'attribute' ? text : sent || text) || null
  return {
    ...known,
    history: spoken(at === -1 ? [] : chat.slice(0, at)),
    question,
    questionFrom: question ? from : undefined,
    prompt: isFilled ? sent : undefined,
    sinceQuestion: call ? [...chat.slice(at + 1), ...later] : later,
  }
}

/** The last user message, unless the application wrote that one itself on the way to the answer. */
function placeOf(question: string | undefined, chat: Message[]): number {
  const holding = chat.findLastIndex((one) => isUser(one) && quotes(one.content, question))
  return holding === -1 ? chat.findLastIndex(isUser) : holding
}

function isUser({ role }: Message): boolean {
  return role === 'user'
}

/** With content capture off, messages are only their roles. */
function spoken(messages: Message[]): Message[] {
  return messages.some(({ content }) => content)
    ? messages.filter((one) => one.content || one.toolCalls || one.toolCallId).map(withoutUnknowns)
    : []
}

function leadingPrompt(call: Reading | undefined): string | null {
  return splitSystemPrompt(call?.messages ?? []).systemPrompt?.trim() || null
}

function joinPrompts(instructions: string | undefined, leading: string | null): string | null {
  if (!leading?.trim()) return instructions ?? null
  return !instructions || leading.includes(instructions) ? leading : `${instructions}\n\n${leading}`
}
