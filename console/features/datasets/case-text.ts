import type { Case, ReplayMessage } from '../../../server/contract/cases.js'

function lines(...texts: (string | null | undefined)[]): string {
  return texts.filter(Boolean).join('\n')
}

/** The question is the last message, when that is the user's. */
export function splitInput(input: ReplayMessage[]) {
  const last = input.at(-1)
  const question = last?.role === 'user' ? last.content : null
  return { question, earlier: question === null ? input : input.slice(0, -1) }
}

export function messageText({ content, tool_calls: calls = [] }: ReplayMessage): string {
  return lines(content, ...calls.map((call) => `${call.function.name}(${call.function.arguments})`))
}

export function toolText(tool: Case['toolResults'][number]): string {
  return lines(`${tool.name}(${tool.arguments ?? ''})`, tool.result, tool.error)
}

export function documentText({ id, title, url, content }: Case['documents'][number]): string {
  return lines(title ?? id, url, content)
}
