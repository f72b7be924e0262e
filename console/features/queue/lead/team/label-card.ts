import { css, html, nothing } from 'lit'
import type { Label } from '../../../../../server/contract/labels.js'
import type { TraceView } from '../../../../../server/contract/traces.js'
import type { Category } from '../../../../../server/contract/taxonomy.js'
import { correctCallLine } from '../../../traces/call-text.js'
import { stepName } from '../../../traces/step-view.js'
import { formStrings } from '../../form/strings.js'
import { strings } from './strings.js'

interface LabelCard {
  label: Label
  name: string
  trace: TraceView | null
  categories: Category[]
  action: unknown
}

export function labelCard({ label, name, trace, categories, action }: LabelCard) {
  const { verdict, note, correction, correctCall, failingStep, chosenCategoryIds, highlights } =
    label
  const step = failingStep === null ? undefined : trace?.steps[failingStep]
  const chips = categories
    .filter(({ id }) => chosenCategoryIds.includes(id))
    .map((category) => html`<span class="chip">${category.name}</span>`)
  const passages = highlights.map(({ in: place, start, end }) => {
    const passage = Array.from(trace?.[place] ?? '').slice(start, end)
    return html`<p><mark>${passage.join('')}</mark></p>`
  })
  const corrected = html`<div>
    <p class="muted small">${strings.correction}</p>
    <p class="written">${correction}</p>
  </div>`
  return html`<div class="card stack" role="group" aria-label=${name}>
    <div class="row">
      <span class="chip ${verdict === 'pass' ? 'success' : 'danger'}"
        >${strings.verdicts[verdict]}</span
      >
      <h3 class="truncate spacer">${name}</h3>
      ${action}
    </div>
    <p class=${note ? 'written' : 'muted'}>${note ?? strings.noNote}</p>
    ${chips.length > 0 ? html`<div class="row wrap">${chips}</div>` : nothing} ${passages}
    ${step && html`<p>${formStrings.failingStep(Number(failingStep) + 1, stepName(step))}</p>`}
    ${correctCall && html`<p class="written">${correctCallLine(correctCall)}</p>`}
    ${correction ? corrected : nothing}
  </div>`
}

export const writtenStyles = css`
  .written {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
`
