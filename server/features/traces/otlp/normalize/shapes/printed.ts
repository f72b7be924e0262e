import type { Message } from '../../../../../contract/messages.js'
import { readMessages } from '../../../messages/messages.js'
import { textOf } from '../../../messages/values.js'

const TRANSCRIPT_START = /^(?:system|developer|user): /
const SPEAKER = /^(system|developer|user|assistant|tool): /m
const PYTHON_REPLY = /^\{'role': 'assistant', '(?:text|content)': (['"])(.*)\1\}$/s
const PYTHON_ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs
const PYTHON_TEXT = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`
const PYTHON_VALUE = new RegExp(`${PYTHON_TEXT}|True|False|None`, 'gs')
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' }
const LONGEST_PRINTED = 20_000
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

/** A small dict of plain values that Python printed, as JSON. Anything else comes back as it is. */
export function printedAsJson(value: unknown): unknown {
  if (typeof value !== 'string' || !value.startsWith("{'")) return value
  if (value.length > LONGEST_PRINTED) return value
  return value.replace(PYTHON_VALUE, (found) => CONSTANTS[found] ?? JSON.stringify(unquoted(found)))
}

/** The first text of that name in an object that Python printed. */
export function printedField(printed: string, name: string): string | undefined {
  const field = new RegExp(`\\b${name}=(${PYTHON_TEXT})`, 's')
  const quoted = field.exec(printed.slice(0, LONGEST_PRINTED))?.[1]
  return quoted && textOf(unquoted(quoted))
}

function unquoted(quoted: string): string {
  return quoted.slice(1, -1).replace(PYTHON_ESCAPE, unescaped)
}

function unescaped(_escape: string, code: string): string {
  if (code.length === 1) return CONTROLS[code] ?? code
  return String.fromCodePoint(Number.parseInt(code.slice(1), 16))
}
