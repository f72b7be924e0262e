import { html, nothing, svg, type TemplateResult } from 'lit'
import type { Comparison, Interval, Result } from '../../../../server/contract/experiments.js'
import { formatShare } from '../../../platform/format.js'
import { formatDifference, formatMean, titleOf } from './figures.js'
import { strings } from './strings.js'

type Row = Comparison['metrics'][number]

export function comparisonTable({ variants, metrics }: Comparison): TemplateResult {
  const allUsers = variants.reduce((sum, { users }) => sum + users, 0)
  const headings = variants.map(
    ({ name, users, answers, expectedShare }, index) =>
      html`<th scope="col" class=${index > 0 ? 'rival' : ''}>
          <strong>${name}</strong>
          <div>${strings.users(users)} · ${strings.answers(answers)}</div>
          <div>${strings.share(formatShare(users / allUsers), formatShare(expectedShare))}</div>
        </th>
        ${index > 0 ? html`<th scope="col">${strings.difference}</th>` : nothing}`,
  )
  return html`<div class="card results" tabindex="0" role="group" aria-label=${strings.metric}>
    <table>
      <thead>
        <tr>
          <th scope="col">${strings.metric}</th>
          ${headings}
        </tr>
      </thead>
      <tbody>
        ${metrics.map((row, index) => metricRow(row, index === 0))}
      </tbody>
    </table>
  </div>`
}

function metricRow(row: Row, isPrimary: boolean) {
  const cells = row.results.map((result, index) =>
    index === 0
      ? html`<td>${meanCell(row.metric, result)}</td>`
      : html`<td class="rival">${meanCell(row.metric, result)}</td>
          <td>${differenceCell(row, result)}</td>`,
  )
  return html`<tr class=${isPrimary ? 'primary-metric' : ''}>
    <th scope="row">
      ${titleOf(row.metric)}
      ${isPrimary ? html`<span class="chip accent">${strings.primary}</span>` : nothing}
    </th>
    ${cells}
  </tr>`
}

function meanCell(metric: string, { mean, unknownUsers, users }: Result) {
  const unknown =
    unknownUsers > 0 ? html`<div class="hint">${strings.unknownUsers(unknownUsers)}</div>` : nothing
  if (!mean)
    return html`<span class="muted">${unknownUsers > 0 ? strings.unknown : '–'}</span>${unknown}`
  const range = strings.range(formatMean(metric, mean.low), formatMean(metric, mean.high))
  return html`<div title=${strings.users(users)}>${formatMean(metric, mean.value)}</div>
    <div class="hint">${range}</div>
    ${unknown}`
}

function toneOf({ low, high }: Interval, better: Row['better']) {
  if (!better || (low <= 0 && high >= 0)) return undefined
  return low > 0 === (better === 'up') ? 'better' : 'worse'
}

function differenceCell({ metric, better, results }: Row, { difference, mean }: Result) {
  if (!difference)
    return html`<span class="hint">${mean && results[0]?.mean ? strings.fewUsers : '–'}</span>`
  const tone = toneOf(difference, better)
  const format = (value: number) => formatDifference(metric, value)
  const ends = results.flatMap((result) => [
    result.difference?.low ?? 0,
    result.difference?.high ?? 0,
  ])
  return html`<div class="row difference ${tone}">
    ${intervalBar(difference, Math.max(...ends.map(Math.abs)))}
    <div>
      ${format(difference.value)} ${tone && strings[tone]}
      <div class="hint">${strings.range(format(difference.low), format(difference.high))}</div>
    </div>
  </div>`
}

/** No difference is in the middle, and `reach` at either edge. */
function intervalBar({ value, low, high }: Interval, reach: number) {
  const at = (figure: number) => 48 + (44 * figure) / reach
  const marks = svg`<line class="zero" x1="48" x2="48" y1="0" y2="24" />
    <line class="range" x1=${at(low)} x2=${at(high)} y1="12" y2="12" />
    <circle cx=${at(value)} cy="12" r="3.5" />`
  return html`<svg width="96" height="24" aria-hidden="true">${marks}</svg>`
}
