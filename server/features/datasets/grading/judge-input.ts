import type { CaseContent, Reply } from '../../../contract/cases.js'
import { clip } from '../../../platform/text/clip.js'
import { expectedAnswer } from './expected-answer.js'
import { isSameCall } from './tool-calls.js'

/** Characters for the earlier turns, documents and tool results together. */
const EVIDENCE_ROOM = 48_000
const ANSWER_ROOM = 24_000
const MOST_EARLIER_MESSAGES = 40

/** The length to which the longest texts must be clipped for all of them to fit. */
function fairLength(texts: string[], room: number): number {
  const lengths = texts.map(({ length }) => length).toSorted((a, b) => a - b)
  let left = room
  for (const [index, length] of lengths.entries()) {
    const share = Math.floor(left / (lengths.length - index))
    if (length > share) return share
    left -= length
  }
  return Infinity
}

/** What a judge needs to know of a case. The policy and the rubric are never cut. */
export function judgeBrief(content: CaseContent, rubric: string) {
  const { input, note, categories, correctCall, afterCut } = content
  const asked = input.findLastIndex(({ role }) => role === 'user')
  const others = input.filter(({ role }, index) => role !== 'system' && index !== asked)
  const earlier = others.slice(-MOST_EARLIER_MESSAGES).map(({ role, content, tool_calls }) => {
    const calls = tool_calls?.map(({ function: call }) => `${call.name}(${call.arguments})`) ?? []
    return { role, content: [content, ...calls].filter(Boolean).join('\n') }
  })
  const documents = [...content.documents, ...(afterCut?.documents ?? [])].flatMap(
    (document) => document.content ?? [],
  )
  const results = content.toolResults.map(({ name, arguments: given, result, error }) => ({
    call: `${name}(${given ?? ''})`,
    result: result ?? error ?? '',
  }))

  const texts = [
    ...earlier.map((message) => message.content),
    ...documents,
    ...results.flatMap(({ call, result }) => [call, result]),
  ]
  const most = fairLength(texts, EVIDENCE_ROOM)
  const approved = expectedAnswer(content)
  return {
    policy: input.flatMap(({ role, content: text }) => (role === 'system' ? (text ?? []) : [])),
    earlierMessagesLeftOut: others.length - earlier.length || undefined,
    earlierMessages: earlier.map(({ role, content: text }) => ({
      role,
      content: clip(text, most),
    })),
    question: clip(input[asked]?.content ?? '', ANSWER_ROOM),
    documents: documents.map((text) => clip(text, most)),
    toolResults: results.map(({ call, result }) => ({
      call: clip(call, most),
      result: clip(result, most),
    })),
    note,
    categories: categories.map(({ name, definition }) => ({ name, definition })),
    approvedAnswer: approved && clip(approved, ANSWER_ROOM),
    approvedCall: correctCall,
    rubric,
  }
}

/** The brief, then the answer to grade. Each of its calls has its result, where one was recorded. */
export function judgeInput(content: CaseContent, rubric: string, reply: Reply) {
  const later = content.afterCut?.toolResults ?? []
  const calls = reply.toolCalls.map((call) => {
    const recorded = later.find((one) => isSameCall(call, one))
    return { ...call, result: recorded?.result ?? recorded?.error ?? undefined }
  })
  const texts = calls.flatMap((call) => [call.arguments ?? '', call.result ?? ''])
  const most = fairLength(texts, ANSWER_ROOM)
  return {
    ...judgeBrief(content, rubric),
    answer: clip(reply.text, ANSWER_ROOM),
    toolCalls: calls.map(({ name, arguments: given, result }) => ({
      name,
      arguments: given && clip(given, most),
      result: result && clip(result, most),
    })),
  }
}
export type JudgeInput = ReturnType<typeof judgeInput>
