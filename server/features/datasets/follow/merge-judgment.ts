import {
  LONGEST_CHECK,
  type CaseContent,
  type Check,
  type Conflicts,
} from '../../../contract/cases.js'
import { cut } from '../../../platform/text/cut.js'
import { applyCheck, isAboutTools, isExact } from '../grading/apply-check.js'
import { goodSample } from '../grading/known-answers.js'
import { isDraftedForOtherVerdict, noteLineOf } from '../grading/rubric.js'
import { expectedAnswer } from '../grading/expected-answer.js'
import { basisOf, digestOf, editedFields, FOLLOWED_FIELDS, type Basis } from './basis.js'
import { isLookup, moveCut } from './move-cut.js'

/** Who wins where a person and the judgment both changed a field. */
export type Winner = 'judgment' | 'edits'

interface Merged {
  /** The case after it follows, without the edits and checks that conflict. */
  content: CaseContent
  basis: Basis
  conflicts: Conflicts
}

/** Brings `judged`, the case as its judgment would make it now, into the stored case. */
export function mergeJudgment(
  stored: CaseContent,
  basis: Basis,
  judged: CaseContent,
  winner: Winner = 'judgment',
): Merged {
  const edited = editedFields(stored, basis)
  const changed = editedFields(judged, basis)
  const verdictChanged = changed.includes('verdict')
  // A correction or a note that was written for one verdict says nothing of the other.
  const words = verdictChanged ? ['correction', 'correctCall', 'note', 'highlights'] : []
  // Moving the cut changes no lookup, so it is no conflict with an edit of them.
  const cutMoved = changed.includes('failingStep')
  const outdated = [...changed.filter((field) => !(cutMoved && isLookup(field))), ...words]
  const clashing = edited.filter(
    (field) => outdated.includes(field) && digestOf(stored[field]) !== digestOf(judged[field]),
  )
  const fields = winner === 'edits' && !verdictChanged ? [] : clashing
  const taken = FOLLOWED_FIELDS.filter((field) => !edited.includes(field) || fields.includes(field))

  const { labelId, annotator } = judged.origin
  const content: CaseContent = {
    ...(cutMoved ? moveCut(stored, judged) : stored),
    ...Object.fromEntries(taken.map((field) => [field, judged[field]])),
    origin: { ...stored.origin, labelId, annotator },
    checks: [],
  }
  const next = basisOf(judged)
  const checks: Check[] = []
  for (const check of stored.checks) {
    const madeFor = basis.checks[digestOf(check)] ?? expectationOf(stored)
    const kept = withNewNote(check, stored, content)
    if (!kept || (madeFor !== expectationOf(content) && contradicts(check, stored, content))) {
      checks.push(check)
      continue
    }
    content.checks.push(kept)
    next.checks[digestOf(kept)] = madeFor
  }
  return { content, basis: next, conflicts: { fields, checks } }
}

export function expectationOf(content: CaseContent): string {
  const calls = content.correctCall ? [content.correctCall] : []
  return digestOf([content.verdict, expectedAnswer(content), ...calls])
}

/** A drafted rubric quotes the note, and follows it. Nothing, if the note that it quotes is gone. */
function withNewNote(check: Check, before: CaseContent, after: CaseContent): Check | undefined {
  const quoted = noteLineOf(before)
  const lines = `\n${check.value}\n`
  if (check.type !== 'rubric' || !quoted || !lines.includes(`\n${quoted}\n`)) return check
  const line = noteLineOf(after)
  if (!line) return undefined
  const value = check.value.replace(quoted, () => line)
  return { ...check, value: cut(value, LONGEST_CHECK) }
}

export function contradicts(check: Check, before: CaseContent, after: CaseContent): boolean {
  const verdictChanged = before.verdict !== after.verdict
  const lostItsCall =
    before.correctCall !== undefined && digestOf(before.correctCall) !== digestOf(after.correctCall)
  const wasApproved = expectedAnswer(before)
  const approved = expectedAnswer(after)
  if (!isExact(check)) {
    const lostItsAnswer = wasApproved !== null && wasApproved !== approved
    return (
      verdictChanged || lostItsAnswer || lostItsCall || isDraftedForOtherVerdict(check.value, after)
    )
  }
  if (isAboutTools(check)) {
    const toolCalls = goodSample(after)?.toolCalls
    if (toolCalls) return applyCheck(check, { text: '', toolCalls }).passed === false
    // A demand for a call has no backing once the right call is gone. A ban never came from it.
    return verdictChanged || (lostItsCall && check.type !== 'tool_not_called')
  }
  if (approved !== null)
    return applyCheck(check, { text: approved, toolCalls: [] }).passed === false
  if (wasApproved === null && !verdictChanged) return false
  // No answer is approved any more, so what a check took from the last one has no backing.
  if (check.type === 'not_contains') return verdictChanged
  return check.type !== 'json_schema'
}
