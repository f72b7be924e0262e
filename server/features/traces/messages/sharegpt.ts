import { splitReasoning } from './reasoning.js'
import { roleOf } from './roles.js'
import { decoded, type Fields, fieldsOf, isFields, listOf } from './values.js'

/** ShareGPT says `from` and `value`, and holds tool calls as text: alone, or in tags. */
export function fromShareGpt(item: Fields): Fields {
  const { from, value, ...fields } = item
  const role = item.role ?? from
  const content = item.content ?? value ?? item.text
  if (role === 'function_call' || role === 'tool_call') {
    const said =
      typeof content === 'string' ? splitReasoning(content) : { content, reasoning: undefined }
    const calls = listOf(decoded(said.content))
    const areCalls = calls.length > 0 && calls.every(isFields)
    return {
      role: 'assistant',
      ...(areCalls ? { tool_calls: calls, reasoning: said.reasoning } : { content }),
    }
  }
  // An app's own input can have a `from` too.
  if (from === undefined || !roleOf(role)) return item
  if (typeof content !== 'string') return { ...fields, role, content }
  if (role === 'tool') {
    const results = tagged(content, 'tool_response').held.map((result) => {
      const { name, content: output = result } = fieldsOf(result)
      return { type: 'tool_result', name, output }
    })
    return { ...fields, role, content: results.length > 0 ? results : content }
  }
  const { held, rest } = tagged(content, 'tool_call')
  const hasCalls = role === 'gpt' && held.length > 0 && held.every(isFields)
  return { ...fields, role, ...(hasCalls ? { content: rest, tool_calls: held } : { content }) }
}

function tagged(text: string, tag: string) {
  const [before = '', ...opened] = text.split(`<${tag}>`)
  const pieces = opened.map((piece) => piece.split(`</${tag}>`))
  return {
    held: pieces.map(([inside = '']) => decoded(inside.trim())),
    rest: [before, ...pieces.map(([, after = '']) => after)].join('').trim(),
  }
}
