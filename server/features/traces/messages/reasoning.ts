import { type Fields, fieldsOf, isFields, listOf, nameOf } from './values.js'

const LEADING_TAG = /^\s*<(think|thinking|thought|reasoning)>(.*?)(?:<\/\1>\s*|$)/is
/** Some chat templates put the opening tag in the prompt, so the reply only closes it. */
const CLOSING_TAG = /^<\/think>[ \t]*(?:\r?\n|$)/m
/** gpt-oss's channels, where a server passes them on unparsed. */
const ANALYSIS_CHANNEL =
  /^\s*<\|channel\|>analysis<\|message\|>(.*?)(?:<\|channel\|>final<\|message\|>|$)/s
const CHANNEL_END = /<\|(?:end|return)\|>(?:<\|start\|>assistant)?$/
const REASONING_TYPE = /reasoning|thinking|^thought$/i

/** The fields in which chat APIs put reasoning beside a message's content. */
export const REASONING_FIELDS = [
  'reasoning_content',
  'reasoning',
  'thinking',
  'thinking_blocks',
  'reasoning_details',
]

/** Open models put their reasoning before the answer, in a tag. A tag further on is only text. */
export function splitReasoning(text: string): { content: string; reasoning?: string } {
  const channel = ANALYSIS_CHANNEL.exec(text)
  if (channel) {
    const content = text.slice(channel[0].length).replace(CHANNEL_END, '')
    return { content, reasoning: joinReasoning([channel[1]?.replace(CHANNEL_END, '')]) }
  }
  const thoughts: (string | undefined)[] = []
  let content = text
  for (let tag = LEADING_TAG.exec(content); tag; tag = LEADING_TAG.exec(content)) {
    thoughts.push(tag[2])
    content = content.slice(tag[0].length)
  }
  const closing = thoughts.length === 0 && CLOSING_TAG.exec(content)
  const before = closing ? content.slice(0, closing.index) : ''
  if (closing && !/<think>|```/.test(before)) {
    thoughts.push(before)
    content = content.slice(closing.index + closing[0].length).trimStart()
  }
  return { content, reasoning: joinReasoning(thoughts) }
}

/** Each once, since a request repeats what the model reasoned in the calls before it. */
export function joinReasoning(thoughts: (string | undefined)[]): string | undefined {
  const distinct = new Set(thoughts.map((thought) => thought?.trim()).filter(Boolean))
  return [...distinct].join('\n\n') || undefined
}

export function isReasoningBlock(block: Fields): boolean {
  const named = nameOf(block.role ?? block.type) ?? ''
  return REASONING_TYPE.test(named) || block.thought === true || isFields(block.reasoningContent)
}

/** The readable text of a reasoning block. An encrypted one has none. */
export function reasoningText(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value
  if (depth > 4) return ''
  const texts = listOf(value).flatMap((item) => {
    if (!isFields(item)) return typeof item === 'string' ? item : []
    const { thinking, text, reasoning, content, parts, summary } = item
    const { reasoningText: bedrock } = fieldsOf(item.reasoningContent)
    const places = [thinking, text, reasoning, content, parts, summary, bedrock]
    return places.map((place) => reasoningText(place, depth + 1)).find(Boolean) ?? []
  })
  return texts.join('\n\n')
}

export function reasoningBeside(message: Fields): string {
  for (const place of [message, fieldsOf(message.additional_kwargs)]) {
    for (const name of REASONING_FIELDS) {
      const text = place[name] === undefined ? '' : reasoningText(place[name])
      if (text) return text
    }
  }
  return ''
}
