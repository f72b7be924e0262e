import { REFERENCE } from '../../../contract/attachments.js'
import type { Case, CaseContent, ReplayMessage, ToolCall } from '../../../contract/cases.js'
import { chatToolName } from './chat-tools.js'
import { expectedAnswer } from '../grading/expected-answer.js'
import { describeCall, isCutBeforeLookup } from '../grading/tool-calls.js'

/** The input as the model got it. A template filled after the failing step is not replayed. */
function filledInput({ input, prompt, afterCut }: CaseContent): ReplayMessage[] {
  const at = input.findLastIndex(({ role }) => role === 'user')
  if (!prompt || at === -1 || afterCut?.documents.length) return input
  return input.with(at, { role: 'user', content: prompt })
}

/** The input, then what the app looked up, without which a bare model could not answer. */
export function messagesWithLookups(content: CaseContent): ReplayMessage[] {
  const { toolResults } = content
  const input = filledInput(content)
  const prompt = input === content.input ? undefined : content.prompt
  const documents = content.documents.filter(
    (one) => !one.content || !prompt?.includes(one.content),
  )
  const retrieval = {
    name: 'retrieve_documents',
    arguments: null,
    result: JSON.stringify(documents),
    error: null,
  }
  const lookups = documents.length > 0 ? [...toolResults, retrieval] : toolResults

  const turns = lookups.flatMap((lookup, index): ReplayMessage[] => {
    const id = `call_lookup_${index}`
    const call = { name: chatToolName(lookup.name), arguments: lookup.arguments || '{}' }
    return [
      { role: 'assistant', content: null, tool_calls: [{ id, type: 'function', function: call }] },
      { role: 'tool', content: lookup.result ?? lookup.error ?? '', tool_call_id: id },
    ]
  })
  return [...input, ...turns]
}

/** For formats whose input is one string: the question, or a transcript if turns came before it. */
export function inputAsText({ input }: CaseContent): string {
  const spoken = input.filter(({ role, content }) => role !== 'system' && content)
  if (spoken.length === 1) return spoken[0]?.content ?? ''
  return spoken.map(({ role, content }) => `${role}: ${content}`).join('\n\n')
}

/** All that the judged answer was given, before and after the case was cut. */
export function documentTexts({ documents, afterCut }: CaseContent): string[] {
  return [...documents, ...(afterCut?.documents ?? [])].flatMap(({ content }) => content ?? [])
}

export function checkValues(
  { checks }: CaseContent,
  wanted: CaseContent['checks'][number]['type'],
): string[] {
  return checks.filter(({ type }) => type === wanted).map(({ value }) => value)
}

export function inputsOf({ input, prompt, rootInput, toolResults, documents }: CaseContent) {
  return { messages: input, prompt, rootInput, toolResults, documents }
}

/** What should come next. A correction is of the last words, which may rest on steps past the cut. */
export function outputsOf(content: CaseContent): { answer?: string; toolCall?: ToolCall } {
  if (content.correctCall) return { toolCall: content.correctCall }
  return isCutBeforeLookup(content) ? {} : { answer: expectedAnswer(content) ?? undefined }
}

/** For formats that grade the whole turn, and whose expected output is one string. */
export function expectedText(content: CaseContent): string | undefined {
  const { correctCall } = content
  return correctCall ? `Call ${describeCall(correctCall)}` : (expectedAnswer(content) ?? undefined)
}

/** Everything but the inputs, for formats that have a place for free fields. */
export function metadataOf(evalCase: Case) {
  const { id, verdict, answer, note, highlights, checks, critical, segments, split, stale } =
    evalCase
  return {
    caseId: id,
    verdict,
    judgedAnswer: answer,
    correction: evalCase.correction,
    note,
    highlights,
    checks,
    failingStep: evalCase.failingStep,
    afterCut: evalCase.afterCut,
    correctCall: evalCase.correctCall,
    grades: evalCase.grades,
    critical,
    categories: evalCase.categories.map(({ name }) => name),
    segments,
    ...evalCase.origin,
    split,
    stale,
  }
}

/** Undefined unless the text is a JSON object. */
export function jsonObjectIn(text: string | null): object | undefined {
  try {
    const value: unknown = JSON.parse(text ?? '')
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** A file holds only an attachment's reference, never its bytes. */
export function hasAttachments({ input, toolResults, documents, answer }: CaseContent): boolean {
  return REFERENCE.test(JSON.stringify([input, toolResults, documents, answer]))
}
