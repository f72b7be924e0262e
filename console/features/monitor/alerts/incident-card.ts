import { css, html, nothing, type TemplateResult } from 'lit'
import type { Incident, Symptom } from '../../../../server/contract/alerts.js'
import { withQuery } from '../../../platform/api.js'
import { formatDateTime } from '../../../platform/format.js'
import { hasRole } from '../../../platform/session.js'
import { SEGMENT_PREFIX, tracesAddress } from '../../traces/addresses.js'
import { caseAddress } from '../../datasets/addresses.js'
import { formatRate, isOutcome, metricName, segmentName } from '../metrics.js'
import { daysOf, formatSpan, zone } from '../periods.js'
import { PRODUCTION } from '../scope.js'
import { verdictChips } from '../rates/verdict.js'
import { strings as shared } from '../strings.js'
import { tracesOf } from '../trace-filters.js'
import { strings } from './strings.js'

const WEEK_MS = 7 * 86_400_000
const SHORT_ID = 8

function daysBetween(from: number, to: number): string {
  const span = { from: new Date(from).toISOString(), to: new Date(to).toISOString() }
  const { first, last } = daysOf(span)
  return `${first}/${last}`
}

/** The week before and up to a week after, with the change's own days compared to those before. */
function chartAddress({ metric, segments, ...window }: Symptom): string {
  const [from, to] = [Date.parse(window.from), Date.parse(window.to)]
  const filters = Object.entries(segments).map(([name, value]) => [SEGMENT_PREFIX + name, value])
  return withQuery('/monitor', {
    metric,
    period: daysBetween(from - WEEK_MS, Math.min(to + WEEK_MS, Date.now())),
    before: daysBetween(from - WEEK_MS, new Date(from).setHours(0, 0, 0, 0)),
    after: daysBetween(from, to),
    ...Object.fromEntries(filters),
  })
}

function links(symptom: Symptom, kind = '') {
  const { metric, segments, from, to } = symptom
  const traces = tracesOf(metric, { from, to, zone, environment: PRODUCTION }, segments)
  return html`<a class=${kind} href=${chartAddress(symptom)}>${strings.chart}</a>
    <a class=${kind} href=${tracesAddress(traces)}>${strings.traces}</a>`
}

function nameOf({ metric, segments }: Symptom): string {
  const values = Object.entries(segments).map(([name, value]) => `${segmentName(name)}: ${value}`)
  return `${metricName(metric)} · ${values.join(', ') || strings.allTraffic}`
}

function otherSymptom(symptom: Symptom) {
  return html`<div class="row wrap">
    <span>${nameOf(symptom)}</span>
    <strong>${formatRate(symptom.rate)}</strong>
    <span class="muted">${strings.usually(formatRate(symptom.usualRate))}</span>
    ${links(symptom)}
  </div>`
}

function caseLink({ id, dataset }: { id: string; dataset: string | null }) {
  const short = id.slice(0, SHORT_ID)
  if (dataset === null) return strings.removedCase(short)
  return html`<a href=${caseAddress(dataset, id)}>${strings.linkedCase(short, dataset)}</a>`
}

function closingNote(closing: NonNullable<Incident['closing']>) {
  return html`<div class="part">
    <p class="muted small">${strings.closedBy(closing.by, formatDateTime(closing.at))}</p>
    <p>${closing.case && caseLink(closing.case)}</p>
    <p class="reason">${closing.reason}</p>
  </div>`
}

export function incidentCard(incident: Incident, onClose: () => void): TemplateResult {
  const { id, openedAt, ongoing, explanation, closing } = incident
  const [first, ...others] = incident.symptoms
  const counted = shared.counted[isOutcome(first.metric) ? 'conversations' : 'answers'](first.count)
  const verdict = verdictChips(explanation, first.rate > first.usualRate ? 'up' : 'down')
  const also = html`<div class="part">
    <p class="muted small">${strings.also}</p>
    ${others.map(otherSymptom)}
  </div>`
  return html`<article class="card stack" aria-label=${nameOf(first)}>
    <div class="row">
      <div class="spacer">
        <h2>${nameOf(first)}</h2>
        <p class="muted small">${strings.opened(id, formatDateTime(openedAt))}</p>
      </div>
      <span class="chip ${ongoing ? 'danger' : ''}"
        >${ongoing ? strings.ongoing : strings.passed}</span
      >
    </div>
    <div>
      <p>
        <span class="figure">${formatRate(first.rate)}</span>
        <span class="muted">${strings.usually(formatRate(first.usualRate))}</span>
      </p>
      <p class="muted small">${counted} · ${formatSpan(first)}</p>
    </div>
    ${explanation.canary ? html`<div class="row wrap">${verdict}</div>` : nothing}
    <p>${explanation.sentence}</p>
    <div class="row wrap">
      ${links(first, 'button')}
      <span class="spacer"></span>
      <button ?hidden=${closing !== null || !hasRole('lead')} @click=${onClose}>
        ${strings.close}
      </button>
    </div>
    ${others.length > 0 ? also : nothing} ${closing && closingNote(closing)}
  </article>`
}

export const incidentStyles = css`
  article {
    overflow-wrap: anywhere;
  }
  article > .row:first-child {
    align-items: start;
  }
  article .chip {
    flex: none;
  }
  .figure {
    margin-inline-end: 4px;
  }
  .part {
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
  .reason {
    white-space: pre-wrap;
  }
`
