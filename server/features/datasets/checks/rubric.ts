import { LONGEST_CHECK, type CaseContent, type Check } from '../../../contract/cases.js'
import { cut } from '../../../platform/text/cut.js'

/** A rubric for a judge, if a person has said what matters. */
export function draftRubric({ verdict, note, categories }: CaseContent): Check[] {
  const lines = categories.map(({ name, definition }) =>
    definition
      ? `The answer must not show the failure "${name}": ${definition}`
      : `The answer must not show the failure "${name}".`,
  )
  const noteLine = noteLineOf({ verdict, note })
  if (noteLine) lines.unshift(noteLine)
  if (lines.length === 0) return []
  return [{ type: 'rubric', value: cut(lines.join('\n'), LONGEST_CHECK) }]
}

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
