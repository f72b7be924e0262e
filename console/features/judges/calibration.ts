import { html, nothing } from 'lit'
import type { Share } from '../../../server/contract/failure-rate.js'
import type { Calibration, Disagreement } from '../../../server/contract/judges.js'
import type { Category } from '../../../server/contract/taxonomy.js'
import { formatDateTime, formatNumber, formatShare } from '../../platform/format.js'
import { traceAddress } from './judge-data.js'
import { strings } from './strings.js'

export function intervalOf({ low, high }: Share): string {
  return strings.interval(formatShare(low), formatShare(high))
}

export function categoryField(label: string, categories: Category[], chosen?: string) {
  return html`<label class="field"
    >${label}
    <select name="categoryId">
      ${categories.map(({ id, name }) => html`<option value=${id} ?selected=${id === chosen}>${name}</option>`)}
    </select>
  </label>`
}

function intervalBar({ rate, low, high }: Share) {
  return html`<svg class="interval" aria-hidden="true">
    <line x1="0" x2="100%" y1="6" y2="6" class="track"></line>
    <line x1="${100 * low}%" x2="${100 * high}%" y1="6" y2="6"></line>
    <line x1="${100 * rate}%" x2="${100 * rate}%" y1="0" y2="12" class="rate"></line>
  </svg>`
}

function rateCard(name: string, share: Share | null, counts: string) {
  return html`<div class="card" role="group" aria-label=${name}>
    <p class="hint">${name}</p>
    <p>
      <span class="figure">${share ? formatShare(share.rate) : '–'}</span>
      <span class="muted">${share && intervalOf(share)}</span>
    </p>
    ${share && intervalBar(share)}
    <p>${counts}</p>
  </div>`
}

export function calibrationView(calibration: Calibration, categories: Category[]) {
  const { truePositives, falseNegatives, trueNegatives, falsePositives } = calibration
  const { current, waiting, errors } = calibration
  const caught = strings.caught(truePositives, truePositives + falseNegatives)
  const cleared = strings.cleared(trueNegatives, trueNegatives + falsePositives)
  const measured = [
    strings.version(calibration.version),
    calibration.model,
    categories.find(({ id }) => id === calibration.categoryId)?.name,
    formatDateTime(calibration.startedAt),
  ]
  return html`${current ? nothing : html`<p class="notice warning">${strings.outdatedText}</p>`}
    ${waiting > 0 ? html`<p class="notice" role="status">${strings.stillWaiting(waiting)}</p>` : nothing}
    <div class="fields">
      ${rateCard(strings.truePositive, calibration.truePositiveRate, caught)}
      ${rateCard(strings.trueNegative, calibration.trueNegativeRate, cleared)}
    </div>
    ${errors > 0 ? html`<p class="notice warning">${strings.errors(errors)}</p>` : nothing}
    <p class="hint">${measured.filter(Boolean).join(' · ')}</p>`
}

export function disagreementView(disagreement: Disagreement) {
  const { traceId, labelFails, question, answer, note, score, reason } = disagreement
  const said = (who: string, text: string | null) =>
    text &&
    html`<dt>${who}</dt>
      <dd dir="auto">${text}</dd>`
  return html`<article class="card stack">
    <div class="row">
      <span class="chip ${labelFails ? 'danger' : 'warning'}"
        >${labelFails ? strings.missed : strings.falseAlarm}</span
      >
      <h3 class="spacer truncate" dir="auto">${question ?? strings.noText}</h3>
      <a href=${traceAddress(traceId)}>${strings.openTrace}</a>
    </div>
    <dl>
      ${said(strings.answer, answer)} ${said(strings.note, note)}
      ${said(strings.scored(formatNumber(score)), reason ?? '–')}
    </dl>
  </article>`
}
