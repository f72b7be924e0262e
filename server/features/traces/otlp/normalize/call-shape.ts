import type { CallShape } from '../../../../contract/traces.js'
import { rowKey } from '../../../../platform/database/row-key.js'
import { letters } from './passages.js'
import type { SpanNode } from './span-tree.js'

/** A system prompt's opening tells calls apart. What follows may differ for each request. */
const OPENING_LETTERS = 12

/** What the same code makes again for another user, in whatever order its calls start. */
export function shapeOf(root: SpanNode | undefined, calls: SpanNode[]): CallShape {
  const seen = new Map<string, number>()
  const known = calls.map((call) => {
    const opening = letters(withoutIds(instructionsOf(call)?.slice(0, 100) ?? ''))
    const role = [nameOf(call.parent), nameOf(call), opening.slice(0, OPENING_LETTERS)].join('\n')
    const count = (seen.get(role) ?? 0) + 1
    seen.set(role, count)
    return { id: rowKey(`${role}\n${count}`), spanId: call.span.spanId }
  })
  const ids = known.map(({ id }) => id).sort()
  return { id: rowKey([nameOf(root), ...ids].join('\n')), calls: known }
}

export function instructionsOf({ reading }: SpanNode): string | undefined {
  return reading.system ?? reading.messages?.find(({ role }) => role === 'system')?.content
}

function nameOf(node: SpanNode | undefined): string {
  return withoutIds(node?.span.name.slice(0, 200) ?? '')
}

function withoutIds(text: string): string {
  return text.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '' : word))
}
