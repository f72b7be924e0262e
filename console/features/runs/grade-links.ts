import { html, nothing } from 'lit'
import type { GradingQuery, StoredRun } from '../../../server/contract/stored-runs.js'
import { withQuery } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { gradeStrings } from './grade-strings.js'

/** Keeps the page's other filters, so that with no `run` it leads back to where grading began. */
export function gradingAddress(run?: number | string, show?: GradingQuery['show'], caseId = '') {
  const kept = Object.fromEntries(new URLSearchParams(location.search))
  return withQuery('/runs', { ...kept, grade: run, show, case: caseId })
}

export function agreementOf({ agreement: { agreed, compared } }: StoredRun) {
  if (compared === 0) return nothing
  return html`<span class="muted">${gradeStrings.agreement(agreed, compared)}</span>`
}

export function gradingLinks(run: StoredRun) {
  const { id, counts, judgeVersion, agreement } = run
  const link = (show: GradingQuery['show'], text: string) =>
    hasRole('lead') ? html`<a class="button" href=${gradingAddress(id, show)}>${text}</a>` : nothing
  if (counts.unchecked === 0 && !judgeVersion && agreement.compared === 0) return nothing
  return html`<div class="row wrap">
    ${counts.unchecked > 0 ? link('unchecked', gradeStrings.gradeUnchecked(counts.unchecked)) : nothing}
    ${judgeVersion ? link('judged', gradeStrings.checkJudge) : nothing} ${agreementOf(run)}
  </div>`
}
