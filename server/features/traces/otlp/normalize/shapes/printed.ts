import type { Message } from '../../../../../contract/messages.js'
import { readMessages } from '../../../messages/messages.js'
import { textOf } from '../../../messages/values.js'

const TRANSCRIPT_START = /^(?:system|developer|user): /
const SPEAKER = /^(system|developer|user|assistant|tool): /m
const PYTHON_REPLY = /^\{'role': 'assistant', '(?:text|content)': (['"])(.*)\1\}$/s
const PYTHON_ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/** A chat flattened to `role: text` lines, as OpenLIT records it. */
export function readTranscript(value: unknown): Message[] | undefined {
  if (typeof value !== 'string' || !TRANSCRIPT_START.test(value)) return undefined
  const [, ...pieces] = value.split(SPEAKER)
  const turns = pieces.flatMap((role, at) =>
    at % 2 === 0 ? { role, content: pieces[at + 1]?.trimEnd() } : [],
  )
  // Python prints the missing text of a tool call.
  const spoken = turns.filter(({ role, content }) => role !== 'assistant' || content !== 'None')
  return turns.some(({ role }) => role === 'user') ? readMessages(spoken, 'user') : undefined
}

/** The text of an assistant's message that Python printed as a dict. */
export function printedReply(value: unknown): string | undefined {
  const [, quote, text] = (typeof value === 'string' && PYTHON_REPLY.exec(value)) || []
  if (!quote || !text) return undefined
  const hasMoreFields = text.replace(PYTHON_ESCAPE, '').includes(quote)
  return hasMoreFields ? undefined : textOf(text.replace(PYTHON_ESCAPE, unescaped))
}

function unescaped(_escape: string, code: string): string {
  if (code.length === 1) return CONTROLS[code] ?? code
  return String.fromCodePoint(Number.parseInt(code.slice(1), 16))
}
