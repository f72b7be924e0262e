import type { CaseContent, Check } from '../../../contract/cases.js'
import { proposePhrases } from './phrases.js'
import { draftRubric } from './rubric.js'

export { placeholdersIn } from './placeholders.js'
export { requireSoundChecks } from './validate.js'

/** Checks for a person to accept, leaving out those that the case has. */
export function proposeChecks(content: CaseContent): Check[] {
  const isAccepted = ({ type, value }: Check) =>
    content.checks.some(
      (held) =>
        held.type === type &&
        (type === 'rubric' || held.value.toLowerCase() === value.toLowerCase()),
    )
  return [...proposePhrases(content), ...draftRubric(content)].filter((one) => !isAccepted(one))
}
