import { isReasoningBlock, REASONING_FIELDS, splitReasoning } from './reasoning.js'
import { decoded, isFields, textOf } from './values.js'

const MAY_HOLD_REASONING = /think|thought|reasoning/i
const REPLIER = /^(?:assistant|ai|model|gpt|AIMessage(?:Chunk)?)$/
/** A tool's argument may be called `reasoning` too. */
const TOOL_DATA = new Set(['args', 'arguments', 'input', 'output'])

/** What an app was called with, less the reasoning in its messages. Other text stays as it is. */
export function withoutReasoning(json: string): string {
  if (!MAY_HOLD_REASONING.test(json)) return json
  const value = decoded(json)
  if (typeof value === 'string') return json
  const kept = textOf(stripped(value, false)) ?? json
  return kept === textOf(value) ? json : kept
}

function stripped(value: unknown, inReply: boolean): unknown {
  if (typeof value === 'string') return inReply ? splitReasoning(value).content : value
  if (Array.isArray(value)) {
    const isThought = (item: unknown) =>
      isFields(item) && isReasoningBlock(item) && (inReply || item.type === 'reasoning')
    return value.filter((item) => !isThought(item)).map((item) => stripped(item, inReply))
  }
  if (!isFields(value)) return value
  const speaker = value.lc && Array.isArray(value.id) ? value.id.at(-1) : undefined
  const names = [speaker, value.role, value.from, value.type]
  const isReply = inReply || names.some((name) => typeof name === 'string' && REPLIER.test(name))
  const entries = Object.entries(value)
    .filter(([key]) => !isReply || !REASONING_FIELDS.includes(key))
    .map(([key, inner]) => [key, isReply && TOOL_DATA.has(key) ? inner : stripped(inner, isReply)])
  return Object.fromEntries(entries)
}
