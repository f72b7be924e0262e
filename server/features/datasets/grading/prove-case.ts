import type { CaseContent, Reply, Unable } from '../../../contract/cases.js'
import { applyCheck, isAboutTools, isExact } from './apply-check.js'
import { badSample, goodSample } from './known-answers.js'
import { rubricOf } from './rubric.js'

// A case is tried on the answers whose verdicts are known, before it is trusted with any other.

const passesChecks = ({ checks }: CaseContent, reply: Reply) =>
  checks.filter(isExact).every((check) => applyCheck(check, reply).passed)

/** What the exact checks alone show. A rubric may yet fail the bad answer that they pass. */
export function proveChecks(content: CaseContent): Unable | null {
  const exact = content.checks.filter(isExact)
  const good = goodSample(content)
  if (good) {
    const reply = { text: good.text ?? '', toolCalls: good.toolCalls ?? [] }
    const known = exact.filter(
      (check) => (isAboutTools(check) ? good.toolCalls : good.text) !== null,
    )
    if (known.some((check) => applyCheck(check, reply).passed === false)) return 'fails_good'
  }
  const bad = badSample(content)
  const isAllThereIs = exact.length > 0 && rubricOf(content) === null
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
