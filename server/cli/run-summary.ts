import { JUDGE_LINE, type CaseResult, type ResultStatus, type RunFile } from '../contract/runs.js'

const MOST_NAMED = 5

/** A case's id or an app's error must not steer the terminal. */
const oneLine = (text: string) => text.replaceAll(/\p{Cc}+/gu, ' ')

function named(results: CaseResult[]): string {
  const ids = results.slice(0, MOST_NAMED).map(({ caseId }) => oneLine(caseId))
  const more = results.length > MOST_NAMED ? ` and ${results.length - MOST_NAMED} more` : ''
  return `${results.length} (${ids.join(', ')}${more})`
}

const WHY_UNCHECKED = {
  needs_judge: (cases: string) =>
    `Unchecked for want of a judge: ${cases}. To grade rubrics, add this line to tellback.yaml:\n${JUDGE_LINE}`,
  passes_bad: (cases: string) =>
    `Unable to tell, as their own bad answer passes: ${cases}. Mend the checks, or use a better judge.`,
  fails_good: (cases: string) =>
    `Unable to tell, as their own good answer fails: ${cases}. Mend the checks, or use a better judge.`,
  not_sent: (cases: string) =>
    `Unchecked, as a bare model is not sent their image, audio or file: ${cases}.`,
  no_checks: (cases: string) =>
    `Unchecked, with nothing to grade by: ${cases}. Add a check or a rubric.`,
  in_promptfoo: (cases: string) => `Not graded in promptfoo: ${cases}.`,
}

function whyUnchecked({ unable, checks, error }: CaseResult, source: RunFile['source']) {
  if (unable) return unable
  if (source === 'promptfoo') return 'in_promptfoo'
  if (error) return 'not_sent'
  return checks.some(({ type }) => type === 'rubric') ? 'needs_judge' : 'no_checks'
}

export function summaryOf({ results, source }: RunFile): string[] {
  const having = (wanted: ResultStatus) => results.filter(({ status }) => status === wanted)
  const unchecked = having('unchecked')
  const unable = unchecked.filter((result) => result.unable).length
  // The gate counts the two apart, too.
  const counts = [
    `Passed: ${having('pass').length}`,
    `failed: ${having('fail').length}`,
    `errors: ${having('error').length}`,
    `unchecked: ${unchecked.length - unable}`,
    ...(unable > 0 ? [`unable to tell: ${unable}`] : []),
  ]
  const lines = [`Cases: ${results.length}. ${counts.join(', ')}.`]

  const firstError = having('error').find(({ error }) => error)?.error
  if (firstError) lines.push(`First error: ${oneLine(firstError)}`)
  for (const [cause, describe] of Object.entries(WHY_UNCHECKED)) {
    const cases = unchecked.filter((result) => whyUnchecked(result, source) === cause)
    if (cases.length > 0) lines.push(describe(named(cases)))
  }
  return lines
}
