import { html, nothing, type TemplateResult } from 'lit'
import type { GateVerdict, ResultStatus } from '../../../server/contract/runs.js'
import type { StoredRun } from '../../../server/contract/stored-runs.js'
import { withQuery } from '../../platform/api.js'
import { formatDateTime, formatNumber } from '../../platform/format.js'
import { gradingLinks } from './grade-links.js'
import { strings } from './strings.js'

export const RUNS = '/api/v1/runs'

const STATUSES: ResultStatus[] = ['pass', 'fail', 'error', 'unchecked']

export function nameOf({ id, name }: StoredRun): string {
  return name || strings.numbered(id)
}

export function datasetOf({ dataset, datasetVersion, datasetHash, tied }: StoredRun) {
  const version = datasetVersion ? ` v${datasetVersion}` : ''
  const text = (dataset ?? datasetHash.slice(0, 12)) + version
  return tied
    ? html`<a href=${withQuery('/datasets', { dataset, tab: 'versions' })}>${text}</a>`
    : html`<span title=${strings.untied}>${text}</span>`
}

export function tally({ counts }: StoredRun): TemplateResult {
  const present = STATUSES.filter((status) => counts[status] > 0)
  const all = present.reduce((sum, status) => sum + counts[status], 0)
  const spelt = present
    .map((status) => `${strings.statuses[status]} ${formatNumber(counts[status])}`)
    .join(' · ')
  return html`<span class="tally row">
    <span class="bar" role="img" aria-label=${spelt} title=${spelt}>
      ${present.map((status) => html`<i class=${status} .style=${`flex: ${counts[status]}`}></i>`)}
    </span>
    ${strings.passedOf(counts.pass, all)}
  </span>`
}

/** `differences` are the pins that keep it from being compared with the other run. */
export function runCard(run: StoredRun, role = '', differences: GateVerdict['differences'] = []) {
  const pin = (name: keyof typeof strings.pins, value: unknown) =>
    html`<div class=${differences.some((other) => other === name) ? 'differs' : ''}>
      <dt class="muted small">${strings.pins[name]}</dt>
      <dd>${value ?? '–'}</dd>
    </div>`
  return html`<section class="card stack" aria-label=${role || nameOf(run)}>
    <div class="row wrap">
      ${role ? html`<span class="chip">${role}</span>` : nothing}
      <h2 class="truncate spacer">${nameOf(run)}</h2>
      ${tally(run)}
    </div>
    <dl class="pins">
      ${pin('dataset', run.dataset && datasetOf(run))}
      ${pin('datasetHash', html`<code title=${run.datasetHash}>${run.datasetHash.slice(0, 8)}</code>`)}
      ${pin('promptVersion', run.promptVersion)} ${pin('model', run.model)}
      ${pin('judgeVersion', run.judgeVersion)} ${pin('repeats', run.repeats)}
      ${pin('source', run.source)}
    </dl>
    <p class="muted small">${formatDateTime(run.startedAt)} · ${run.author}</p>
    ${gradingLinks(run)}
  </section>`
}
