import { html, nothing } from 'lit'
import type { CaseView, HoldResolution, ResolvedHolds } from '../../../server/contract/cases.js'
import { api } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { correctCallLine } from '../traces/call-text.js'
import { datasetPath } from './addresses.js'
import { checkView } from './case-checks.js'
import { holdStrings } from './hold-strings.js'
import { strings } from './strings.js'

export type HoldAction = HoldResolution['action']

/** Gives the outcome in words. */
export async function resolveHolds(name: string, resolution: HoldResolution): Promise<string> {
  const path = `${datasetPath(name)}/cases/resolve`
  const { resolved, onHold } = await api.post<ResolvedHolds>(path, resolution)
  const left = onHold > 0 ? ` ${holdStrings.left(onHold)}` : ''
  return holdStrings.resolved(resolved) + left
}

/** Why a case is on hold, what its judgment says now, and the ways out. */
export function holdView(evalCase: CaseView, resolve: (action: HoldAction) => unknown) {
  const { hold, judgment } = evalCase
  if (!hold) return nothing
  const button = (action: 'follow' | 'keep') =>
    html`<button @click=${() => resolve(action)}>${holdStrings.one[action]}</button>`
  return html`<div class="hold stack">
    <p>${holdStrings.reasons[hold]} ${judgment ? nothing : holdStrings.endsByItself}</p>
    ${judgmentEntry(evalCase)} ${conflictsEntry(evalCase)}
    <div class="row wrap" ?hidden=${!hasRole('lead')}>
      ${judgment ? button('follow') : nothing} ${button('keep')}
    </div>
  </div>`
}

function judgmentEntry({ judgment }: CaseView) {
  if (!judgment) return nothing
  const { verdict, note, correction, correctCall } = judgment
  const lines = [
    strings.verdicts[verdict],
    note && `${strings.note}: ${note}`,
    correction && `${strings.correction}: ${correction}`,
    correctCall && correctCallLine(correctCall),
  ]
  return html`<dl class="entry">
    <dt class="muted">${holdStrings.judgmentNow}</dt>
    <dd>${lines.filter(Boolean).join('\n')}</dd>
  </dl>`
}

function conflictsEntry({ conflicts }: CaseView) {
  if (!conflicts) return nothing
  const edit = (field: string) =>
    html`<p>${holdStrings.editOf(holdStrings.fields[field] ?? field)}</p>`
  return html`<dl class="entry">
    <dt class="muted">${holdStrings.dropped}</dt>
    <dd class="checks">${conflicts.fields.map(edit)} ${conflicts.checks.map(checkView)}</dd>
  </dl>`
}
