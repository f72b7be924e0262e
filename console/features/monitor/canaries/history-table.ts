import { html, nothing } from 'lit'
import type { CanaryRun } from '../../../../server/contract/canaries.js'
import { withQuery } from '../../../platform/api.js'
import { formatDateTime } from '../../../platform/format.js'
import { formatValue } from '../metrics.js'
import { strings } from './strings.js'

function resultOf({ status, passed, failed, errors, unchecked, error }: CanaryRun) {
  const cause = error ? html`<div class="hint">${error}</div>` : nothing
  if (status !== 'ran') {
    return html`<span class="chip warning">${strings.statuses[status]}</span>${cause}`
  }
  const parts = [
    passed + failed > 0 && strings.passed(passed, passed + failed),
    errors > 0 && strings.errors(errors),
    unchecked > 0 && strings.unchecked(unchecked),
  ]
  return html`${parts.filter(Boolean).join(' · ')}${cause}`
}

function linkOf({ runId, baselineRunId, status }: CanaryRun) {
  if (runId === null) return nothing
  const baseline = status === 'ran' ? (baselineRunId ?? undefined) : undefined
  const href = withQuery('/runs', { run: runId, baseline, kind: 'canary' })
  return html`<a href=${href}>${baseline ? strings.compare : strings.open}</a>`
}

export function historyTable(runs: CanaryRun[]) {
  const row = (run: CanaryRun) =>
    html`<tr>
      <td class="short">${formatDateTime(run.at)}</td>
      <td class="number" title=${run.dataset}>${run.version}</td>
      <td class="number"><b>${formatValue('canary', run.passRate)}</b></td>
      <td class="result">${resultOf(run)}</td>
      <td class="short">${linkOf(run)}</td>
    </tr>`
  return html`<div class="history">
    <table aria-label=${strings.history}>
      <thead>
        <tr>
          <th>${strings.time}</th>
          <th class="number short">${strings.version}</th>
          <th class="number short">${strings.passRate}</th>
          <th colspan="2">${strings.result}</th>
        </tr>
      </thead>
      <tbody>
        ${runs.map(row)}
      </tbody>
    </table>
  </div>`
}
