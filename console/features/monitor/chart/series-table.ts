import { html, nothing, type TemplateResult } from 'lit'
import { metricName } from '../metrics.js'
import {
  basisText,
  intervalText,
  stepText,
  valueText,
  type ChartData,
  type Place,
} from './chart-data.js'
import { strings } from './strings.js'

/** What the chart shows, newest first. */
export function seriesTable(
  { metric, steps, lines }: ChartData,
  onPick: (place: Place) => void,
): TemplateResult {
  const several = lines.length > 1
  const rows = steps.map((span, step) =>
    lines.map((line, index) => {
      const point = line.points[step]
      if (!point || point.count === 0) return nothing
      const arrivals = index === 0 ? span.arrivals : []
      return html`<tr>
        <td>
          <button class="link" @click=${() => onPick({ line: index, step })}>
            ${stepText(span)}
          </button>
          ${arrivals.map((arrival) => html`<div class="hint">${arrival}</div>`)}
        </td>
        ${several ? html`<td>${line.name}</td>` : nothing}
        <td class="number">${valueText(line.metric, point)}</td>
        <td class="number muted">${intervalText(line.metric, point)}</td>
        <td class="number muted">${basisText(line, point)}</td>
      </tr>`
    }),
  )
  return html`<div class="table">
    <table aria-label=${strings.chart(metricName(metric))}>
      <thead>
        <tr>
          <th>${strings.time}</th>
          ${several ? html`<th>${strings.line}</th>` : nothing}
          <th class="number">${metricName(metric)}</th>
          <th class="number">${strings.interval}</th>
          <th class="number">${strings.basis}</th>
        </tr>
      </thead>
      <tbody>
        ${rows.toReversed()}
      </tbody>
    </table>
  </div>`
}
