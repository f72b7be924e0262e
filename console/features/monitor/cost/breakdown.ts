import { html, nothing } from 'lit'
import type { CostReport } from '../../../../server/contract/cost.js'
import { formatNumber } from '../../../platform/format.js'
import { getFilter, setFilters } from '../../../platform/router.js'
import { segmentName } from '../metrics.js'
import { cacheHitRateOf, costOf, costPerResolvedOf, tokensOf } from './figures.js'
import { strings } from './strings.js'

const FIRST_ROWS = 12

const choiceName = (choice: string) =>
  choice === 'operation' ? strings.operation : segmentName(choice)

function choices({ choices, by }: CostReport) {
  const button = (choice: string) =>
    html`<button
      class=${choice === by ? '' : 'ghost'}
      aria-pressed=${choice === by}
      @click=${() => setFilters({ by: choice, rows: undefined })}
    >
      ${choiceName(choice)}
    </button>`
  return html`<div class="row wrap choices" role="group" aria-label=${strings.by}>
    ${choices.map(button)}
  </div>`
}

function table({ by, total, capped }: CostReport, rows: CostReport['rows']) {
  const hasResolved = rows.some(({ resolved }) => resolved)
  const rest = html`<span class="muted">${capped ? strings.restCapped : strings.rest}</span>`
  const line = (row: CostReport['rows'][number]) => {
    const width = `${(100 * (row.cost ?? 0)) / (total.cost || 1)}%`
    return html`<tr>
      <td class="name">${row.value ?? rest}</td>
      <td class="number">${costOf(row)}</td>
      <td class="bar">
        <svg aria-hidden="true"><rect width=${width} height="8" rx="2" /></svg>
      </td>
      <td class="number">${formatNumber(row.calls)}</td>
      <td class="number">${tokensOf(row, 'inputTokens')}</td>
      <td class="number">${tokensOf(row, 'outputTokens')}</td>
      <td class="number">${cacheHitRateOf(row)}</td>
      <td class="number" ?hidden=${!hasResolved}>${costPerResolvedOf(row)}</td>
    </tr>`
  }
  return html`<div class="table" tabindex="0">
    <table>
      <thead>
        <tr>
          <th>${choiceName(by)}</th>
          <th class="number">${strings.cost}</th>
          <td></td>
          <th class="number">${strings.calls}</th>
          <th class="number">${strings.input}</th>
          <th class="number">${strings.output}</th>
          <th class="number">${strings.cacheHitRate}</th>
          <th class="number" ?hidden=${!hasResolved}>${strings.perResolvedShort}</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(line)}
      </tbody>
    </table>
  </div>`
}

export function breakdown(report: CostReport) {
  const { rows, capped } = report
  const shown = getFilter('rows') === 'all' ? rows : rows.slice(0, FIRST_ROWS)
  const showAll = html`<button class="ghost" @click=${() => setFilters({ rows: 'all' })}>
    ${strings.showAll(rows.length)}
  </button>`
  return html`<section class="card" aria-label=${strings.breakdown}>
    <div class="row wrap heading">
      <h2 class="spacer">${strings.breakdown}</h2>
      ${choices(report)}
    </div>
    ${table(report, shown)} ${shown.length < rows.length ? showAll : nothing}
    ${capped ? html`<p class="hint">${strings.capped}</p>` : nothing}
  </section>`
}
