import type { Case, ReplayMessage, ToolCall } from '../../../server/contract/cases.js'
import { splitInput } from './case-text.js'

/** What the editor changes. A part that is dropped stays in view until the case is saved. */
export interface Draft extends Pick<
  Case,
  'verdict' | 'answer' | 'correction' | 'note' | 'critical' | 'checks' | 'toolResults' | 'documents'
> {
  earlier: ReplayMessage[]
  question: string | null
  correctCall: ToolCall | null
  dropped: Set<object>
}

export function draftOf(evalCase?: Case): Draft {
  const {
    verdict = 'fail',
    critical = false,
    answer = null,
    correction = null,
    note = null,
  } = evalCase ?? {}
  const { input = [], checks = [], toolResults = [], documents = [] } = evalCase ?? {}
  return {
    ...structuredClone({ ...splitInput(input), toolResults, documents }),
    verdict,
    critical,
    answer,
    correction,
    correctCall: evalCase?.correctCall ?? null,
    note,
    checks,
    dropped: new Set(),
  }
}

/** Chat APIs refuse a tool call without its results, and the reverse, so they go together. */
export function boundTo(message: ReplayMessage, messages: ReplayMessage[]): ReplayMessage[] {
  let start = messages.indexOf(message)
  let end = start + 1
  while (messages[start]?.role === 'tool' && start > 0) start -= 1
  if (!messages[start]?.tool_calls?.length) return [message]
  while (messages[end]?.role === 'tool') end += 1
  return messages.slice(start, end)
}

export function contentOf({ earlier, question, dropped, toolResults, documents, ...rest }: Draft) {
  const isKept = (part: object) => !dropped.has(part)
  const asked: ReplayMessage[] = question ? [{ role: 'user', content: question }] : []
  return {
    ...rest,
    input: [...earlier.filter(isKept), ...asked],
    toolResults: toolResults.filter(isKept),
    documents: documents.filter(isKept),
  }
}

/** Only what was touched is sent, so that it overwrites nobody else's change to the rest. */
export function editOf(evalCase: Case, draft: Draft): object {
  const before = new Map(Object.entries(contentOf(draftOf(evalCase))))
  const changed = Object.entries(contentOf(draft)).filter(
    ([field, value]) => JSON.stringify(value) !== JSON.stringify(before.get(field)),
  )
  return Object.fromEntries(changed)
}
