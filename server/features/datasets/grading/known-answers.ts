import type { CaseContent, Reply, ToolCall } from '../../../contract/cases.js'
import type { CheckResult } from '../../../contract/runs.js'
import { PLACEHOLDER } from '../../../contract/masking.js'
import { expectedAnswer } from './expected-answer.js'
import { isMaskedFrom, plainText } from './phrases.js'
import { callFits, describeCall, flaggedCall, isSameCall, recordingOf } from './tool-calls.js'

const isAmong = (calls: ToolCall[]) => (call: ToolCall) =>
  calls.some((other) => isSameCall(call, other))

const saysTheSame = (reply: Reply, text: string | null) =>
  text !== null && plainText(reply.text) === plainText(text)

/** The same words and the same calls. */
export function isSameReply(one: Reply, other: Reply): boolean {
  const isEqual = (call: ToolCall, at: number) => {
    const paired = other.toolCalls[at]
    return paired !== undefined && isSameCall(call, paired) && isSameCall(paired, call)
  }
  const isAsLong = one.toolCalls.length === other.toolCalls.length
  return saysTheSame(one, other.text) && isAsLong && one.toolCalls.every(isEqual)
}

const verdictOf = (passed: boolean, value: string): CheckResult =>
  passed ? { type: 'label', value, passed } : { type: 'label', value, passed, reason: value }

/** An app says the phone numbers and addresses that the case holds masked. */
function compareTexts(content: CaseContent, reply: Reply) {
  const texts = [expectedAnswer(content), content.answer]
  let matches = texts.map((text) => saysTheSame(reply, text))
  if (!matches.includes(true)) {
    const masked = texts.map((text) => text !== null && isMaskedFrom(reply.text, text))
    // Where a masked value was itself the fault, nothing here can tell the right one.
    const isMarked = content.highlights.some((passage) => passage.match(PLACEHOLDER))
    const isAmbiguous = content.verdict === 'fail' && (isMarked || !masked.includes(false))
    if (!isAmbiguous) matches = masked
  }
  return { isExpected: matches[0], isJudged: matches[1] }
}

/** Whether `knownVerdict` took this from one of a case's `grades`. */
export const restsOnGrade = ({ type, value }: CheckResult) =>
  type === 'label' && / (passed|failed) this answer\.$/.test(value)

/** What a person has said of this very answer, if anyone has. */
export function knownVerdict(content: CaseContent, reply: Reply): CheckResult | undefined {
  const graded = content.grades?.findLast((grade) => isSameReply(reply, grade))
  if (graded) {
    const passed = graded.verdict === 'pass'
    return verdictOf(passed, `${graded.by} ${passed ? 'passed' : 'failed'} this answer.`)
  }

  const flagged = flaggedCall(content)
  if (flagged) {
    // An app that starts from the question makes the calls before the cut again.
    const count = (calls: ToolCall[]) => calls.filter(isAmong([flagged])).length
    if (count(reply.toolCalls) > count(content.toolResults)) {
      return verdictOf(false, `It repeats the call that was flagged: ${describeCall(flagged)}.`)
    }
  }

  // The same words after another action are another answer.
  const recorded = recordingOf(content)
  const wasMade = (call: ToolCall) =>
    recorded.some((one) => isSameCall(one, call) || isSameCall(call, one))
  if (!reply.toolCalls.every(wasMade)) return undefined

  // Silence was right only beside the calls that came with it.
  const isIdle = reply.text.trim() === '' && reply.toolCalls.length < recorded.length
  const { isExpected, isJudged } = compareTexts(content, reply)
  const isApproved = isExpected && !content.correctCall
  if (!isIdle && (isApproved || (isJudged && content.verdict === 'pass'))) {
    return verdictOf(true, 'It is an approved answer.')
  }
  // When an action was the fault, the same words after other calls may well be right.
  const isMended = flagged && reply.toolCalls.length > 0
  if (!isJudged || content.verdict === 'pass' || isMended) return undefined
  return verdictOf(false, 'It is the answer that was failed.')
}

/** Whether the reply makes the call that the annotator gave as right, and no other new one. */
export function takesCorrectAction(content: CaseContent, { toolCalls }: Reply): boolean {
  const { correctCall } = content
  if (!correctCall) return false
  const isCorrect = (call: ToolCall) => callFits(call, correctCall) === true
  const others = toolCalls.filter((call) => !isCorrect(call))
  // Made twice, a right call may book or pay twice.
  const made = toolCalls.filter(isCorrect).length
  const isOnce = made > 0 && made <= 1 + content.toolResults.filter(isCorrect).length
  return isOnce && others.every(isAmong(soundCalls(content)))
}

/** Whether the reply has the right call as it was given, and no words but approved ones. */
export function isOnlyCorrectCall(content: CaseContent, reply: Reply): boolean {
  const { correctCall } = content
  const isApproved = reply.text.trim() === '' || saysTheSame(reply, expectedAnswer(content))
  return isApproved && !!correctCall && reply.toolCalls.some(isAmong([correctCall]))
}

/** Those before the flagged call, with any that were asked for beside it and so are past the cut. */
function soundCalls(content: CaseContent): ToolCall[] {
  const flagged = flaggedCall(content)
  const later = content.afterCut?.toolResults ?? []
  const flaggedAt = flagged ? later.findIndex(isAmong([flagged])) : 0
  return [...content.toolResults, ...later.slice(0, Math.max(0, flaggedAt))]
}

/** An answer whose verdict is known. A part is null where nobody said what it should be. */
export interface Sample {
  text: string | null
  toolCalls: ToolCall[] | null
}

const callsOf = (results: CaseContent['toolResults']): ToolCall[] =>
  results.map(({ name, arguments: given }) => ({ name, arguments: given }))

export function badSample(content: CaseContent): Reply | undefined {
  if (content.verdict !== 'fail' || (content.answer === null && !flaggedCall(content))) return
  return { text: content.answer ?? '', toolCalls: callsOf(recordingOf(content)) }
}

export function goodSample(content: CaseContent): Sample | undefined {
  const { verdict, correctCall, toolResults } = content
  const text = expectedAnswer(content)
  if (correctCall) return { text, toolCalls: [...callsOf(toolResults), correctCall] }
  if (text === null) return undefined
  const isRecorded = verdict === 'pass' && toolResults.length > 0
  return { text, toolCalls: isRecorded ? callsOf(toolResults) : null }
}
