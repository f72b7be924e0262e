import { html, nothing } from 'lit'
import type { Breakdown, Insights, Slice } from '../../../../server/contract/insights.js'
import { formatNumber, formatShare, formatUtcDate } from '../../../platform/format.js'
import { bar, trendChart } from './charts.js'
import { strings } from './strings.js'

export function categoryTable({ categories, failures, unfiled, periods }: Insights) {
  const top = Math.max(1, ...categories.flatMap(({ trend }) => trend))
  const counts = (count: number) =>
    html`<td class="number">${formatNumber(count)}</td>
      <td><div class="row">${bar(count / failures)}${formatShare(count / failures)}</div></td>`
  const row = ({ id, name, failures: count, trend, cases }: Insights['categories'][number]) =>
    html`<tr>
      <th scope="row"><a href="/taxonomy?category=${id}">${name}</a></th>
      ${counts(count)}
      <td>${trendChart(trend, top)}</td>
      <td class="number">
        ${cases > 0 ? formatNumber(cases) : html`<span class="chip warning">${strings.noCase}</span>`}
      </td>
    </tr>`
  return html`<div class="scrolls" tabindex="0">
    <table>
      <thead>
        <tr>
          <th>${strings.category}</th>
          <th class="number">${strings.failures}</th>
          <th>${strings.share}</th>
          <th>${strings.trend(periods.days, formatUtcDate(periods.starts[0] ?? 0))}</th>
          <th class="number">${strings.cases}</th>
        </tr>
      </thead>
      <tbody>
        ${categories.map(row)}
        <tr class="unfiled">
          <th scope="row"><a href="/taxonomy">${strings.unfiled}</a></th>
          ${counts(unfiled)}
          <td colspan="2"></td>
        </tr>
      </tbody>
    </table>
  </div>`
}

function cell(count: number, { failures }: Slice) {
  if (count === 0) return html`<td class="muted">0</td>`
  return html`<td>
    <div class="row">${bar(count / failures)}${strings.cell(count, failures)}</div>
  </td>`
}

export function breakdownTable({ slices, others }: Breakdown, categories: Insights['categories']) {
  const heading = ({ name, failures }: Slice) =>
    html`<th><strong>${name}</strong> ${strings.failureCount(failures)}</th>`
  const row = ({ id, name }: Insights['categories'][number]) =>
    html`<tr>
      <th scope="row">${name}</th>
      ${slices.map((slice) => cell(slice.categories[id] ?? 0, slice))}
    </tr>`
  return html`<div class="scrolls" tabindex="0">
      <table class="breakdown">
        <thead>
          <tr>
            <th>${strings.category}</th>
            ${slices.map(heading)}
          </tr>
        </thead>
        <tbody>
          ${categories.filter(({ id }) => slices.some((slice) => id in slice.categories)).map(row)}
          <tr class="unfiled">
            <th scope="row">${strings.unfiled}</th>
            ${slices.map((slice) => cell(slice.unfiled, slice))}
          </tr>
        </tbody>
      </table>
    </div>
    ${others > 0 ? html`<p class="muted small">${strings.others(others)}</p>` : nothing}`
}
