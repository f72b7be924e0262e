import { html, nothing, svg, type TemplateResult } from 'lit'
import type { Comparison, Interval, Result } from '../../../../server/contract/experiments.js'
import { formatShare } from '../../../platform/format.js'
import { formatDifference, formatMean, titleOf, toneOf } from './figures.js'
import { strings } from './strings.js'

type Row = Comparison['metrics'][number]

export function comparisonTable({ variants, metrics }: Comparison): TemplateResult {
  const allUsers = variants.reduce((sum, { users }) => sum + users, 0)
  const sizes = variants.map(
    ({ name, users, answers, expectedShare }) =>
      html`<div class="card">
        <h3>${name}</h3>
        <p>${strings.users(users)} · ${strings.answers(answers)}</p>
        <p class="hint">
          ${strings.share(formatShare(users / allUsers), formatShare(expectedShare))}
        </p>
      </div>`,
  )
  const names = variants.map(({ name }) => name)
  return html`<div class="side-by-side">${sizes}</div>
    <div class="card results" tabindex="0" role="group" aria-label=${strings.metric}>
      <table>
        <thead>
          <tr>
            <th scope="col">${strings.metric}</th>
            <th scope="col">${strings.variant}</th>
            <th scope="col" colspan="2">${strings.mean}</th>
            <th scope="col" colspan="3">${strings.difference}</th>
          </tr>
        </thead>
        ${metrics.map((row, index) => metricRows(row, names, index === 0))}
      </table>
    </div>`
}

function metricRows(row: Row, names: string[], isPrimary: boolean) {
  const chip = isPrimary ? html`<span class="chip accent">${strings.primary}</span>` : nothing
  const heading = html`<th scope="rowgroup" rowspan=${names.length}>
    ${titleOf(row.metric)} ${chip}
  </th>`
  const lines = row.results.map(
    (result, index) =>
      html`<tr>
        ${index === 0 ? heading : nothing}
        <td>${names[index]}</td>
        ${meanCells(row.metric, result)}
        ${index === 0 ? html`<td colspan="3"></td>` : differenceCells(row, result)}
      </tr>`,
  )
  return html`<tbody class=${isPrimary ? 'primary-metric' : ''}>
    ${lines}
  </tbody>`
}

function meanCells(metric: string, { mean, unknownUsers, users }: Result) {
  const unknown =
    unknownUsers > 0 ? html`<div>${strings.unknownUsers(unknownUsers)}</div>` : nothing
  const missing = unknownUsers > 0 ? strings.unknown : '–'
  const format = (value: number) => formatMean(metric, value)
  return html`<td title=${strings.users(users)}>${mean ? format(mean.value) : missing}</td>
    <td class="hint">${mean && strings.range(format(mean.low), format(mean.high))}${unknown}</td>`
}

function differenceCells({ metric, better, results }: Row, { difference, mean }: Result) {
  if (!difference) {
    return html`<td class="hint" colspan="3">
      ${mean && results[0]?.mean ? strings.fewUsers : '–'}
    </td>`
  }
  const tone = toneOf(difference, better)
  const format = (value: number) => formatDifference(metric, value)
  const ends = results.flatMap((result) => [
    result.difference?.low ?? 0,
    result.difference?.high ?? 0,
  ])
  return html`<td class=${tone ?? ''}>
      ${format(difference.value)}${tone && ` · ${strings[tone]}`}
    </td>
    <td class="hint">${strings.range(format(difference.low), format(difference.high))}</td>
    <td class="bar ${tone}">${intervalBar(difference, Math.max(...ends.map(Math.abs)))}</td>`
}

/** No difference is in the middle, and `reach` at either edge. */
function intervalBar({ value, low, high }: Interval, reach: number) {
  const at = (figure: number) => 70 + (66 * figure) / reach
  const marks = svg`<line class="zero" x1="70" x2="70" y1="0" y2="24" />
    <line class="range" x1=${at(low)} x2=${at(high)} y1="12" y2="12" />
    <circle cx=${at(value)} cy="12" r="3.5" />`
  return html`<svg width="140" height="24" aria-hidden="true">${marks}</svg>`
}
