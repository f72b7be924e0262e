import type { CaseContent, Check, Reply, Unable } from '../../../contract/cases.js'
import { applyCheck, isAboutTools, isExact } from './apply-check.js'
import { badSample, goodSample } from './known-answers.js'
import { rubricOf } from './rubric.js'

// A case is tried on the answers whose verdicts are known, before it is trusted with any other.

const passesChecks = ({ checks }: CaseContent, reply: Reply) =>
  checks.filter(isExact).every((check) => applyCheck(check, reply).passed)

/** The exact checks that fail the approved answer or the right call. */
export function checksFailingGood(content: CaseContent): Check[] {
  const good = goodSample(content)
  if (!good) return []
  const reply = { text: good.text ?? '', toolCalls: good.toolCalls ?? [] }
  return content.checks
    .filter(isExact)
    .filter((check) => (isAboutTools(check) ? good.toolCalls : good.text) !== null)
    .filter((check) => applyCheck(check, reply).passed === false)
}

/** What the exact checks alone show. A rubric may yet fail the bad answer that they pass. */
export function proveChecks(content: CaseContent): Unable | null {
  if (checksFailingGood(content).length > 0) return 'fails_good'
  const bad = badSample(content)
  const isAllThereIs = content.checks.some(isExact) && rubricOf(content) === null
  return bad && isAllThereIs && passesChecks(content, bad) ? 'passes_bad' : null
}

export async function proveJudge(
  content: CaseContent,
  passesJudge: (reply: Reply) => Promise<boolean>,
): Promise<Unable | null> {
  const bad = badSample(content)
  if (bad && passesChecks(content, bad) && (await passesJudge(bad))) return 'passes_bad'
  const good = goodSample(content)
  if (!good) return null
  const reply = { text: good.text ?? '', toolCalls: good.toolCalls ?? [] }
  return (await passesJudge(reply)) ? null : 'fails_good'
}
