import type { CaseContent } from '../../../contract/cases.js'
import { expectedAnswer } from './expected-answer.js'
import { describeCall, flaggedCall, isCutBeforeLookup } from './tool-calls.js'

const SOUND =
  'The answer must address the question, follow the policy, and state nothing that the documents or tool results contradict.'
const AGREES =
  'It must agree with the approved answer: contradict nothing in it, and leave out nothing that the user needs. Other words and further true details are fine.'
const MAY_ACT_FIRST =
  'The approved answer is what to say in the end. An answer that stops at a tool call agrees with it if that call is a sound step toward it.'

const NOTE_LEADS = {
  fail: 'The answer must not repeat this fault, noted on an earlier answer: ',
  pass: 'The answer must keep this quality, noted on an earlier answer: ',
}

export function noteLineOf({ verdict, note }: Pick<CaseContent, 'verdict' | 'note'>) {
  return note ? NOTE_LEADS[verdict] + note : undefined
}

export function isDraftedForOtherVerdict(rubric: string, { verdict }: CaseContent): boolean {
  return rubric.startsWith(NOTE_LEADS[verdict === 'fail' ? 'pass' : 'fail'])
}

/** A case written by hand is graded by its checks, or else by whatever it says is expected. */
function hasOwnRubric(content: CaseContent): boolean {
  const { origin, answer, checks, note, categories, correctCall } = content
  if (origin.labelId !== null || (origin.traceId !== null && answer !== null)) return true
  const expectations = [expectedAnswer(content), note, categories[0], correctCall]
  return checks.length === 0 && expectations.some(Boolean)
}

/** What the case's judgment asks of an answer, one demand a line. */
function linesOfJudgment(content: CaseContent): string[] {
  const { categories, correctCall } = content
  const flagged = flaggedCall(content)
  const lines = [
    SOUND,
    expectedAnswer(content) !== null && AGREES,
    expectedAnswer(content) !== null && isCutBeforeLookup(content) && MAY_ACT_FIRST,
    noteLineOf(content),
    ...categories.map(({ name, definition }) =>
      definition
        ? `The answer must not show the failure "${name}": ${definition}`
        : `The answer must not show the failure "${name}".`,
    ),
    flagged &&
      `An earlier answer went wrong by calling ${describeCall(flagged)}. No call may have the same fault, whatever its arguments.`,
    correctCall && `The right next action is to call ${describeCall(correctCall)}.`,
  ]
  return lines.filter((line) => typeof line === 'string')
}

export function writtenRubrics({ checks }: CaseContent): string[] {
  return checks.filter(({ type }) => type === 'rubric').map(({ value }) => value)
}

/** All that a judge is asked of the case, or null if nothing is. */
export function rubricOf(content: CaseContent): string | null {
  const written = writtenRubrics(content)
  const own = hasOwnRubric(content) ? linesOfJudgment(content) : []
  const unsaid = own.filter((line) => !written.some((rubric) => rubric.includes(line)))
  return [...unsaid, ...written].join('\n') || null
}
