import { css, html, nothing, type TemplateResult } from 'lit'
import { strings as shared } from '../strings.js'
import {
  basisText,
  intervalText,
  stepText,
  valueText,
  type ChartData,
  type ChartLine,
  type Place,
} from './chart-data.js'
import { strings } from './strings.js'

export function swatch({ color, dashed }: ChartLine): TemplateResult {
  return html`<i
    class="swatch"
    .style=${`border-top: 2px ${dashed ? 'dashed' : 'solid'} ${color}`}
  ></i>`
}

export const swatchStyles = css`
  .swatch {
    flex: none;
    width: 14px;
  }
`

/** Every line's value at a step, with the chosen line's interval and denominator. */
export function pointTip({ steps, lines }: ChartData, place: Place) {
  const step = steps[place.step]
  if (!step) return nothing
  const row = (line: ChartLine, index: number) => {
    const point = line.points[place.step]
    if (!point || point.count === 0) return nothing
    const interval = intervalText(line.metric, point)
    const detail = html`<div class="detail muted">
      <div>${basisText(line, point)}</div>
      ${interval && html`<div>${strings.interval} ${interval}</div>`}
    </div>`
    return html`<div class="row ${index === place.line ? 'chosen' : ''}">
        ${swatch(line)}<span class="spacer truncate">${line.name}</span>
        ${index === place.line ? nothing : html`<span class="muted">${shared.counted[line.base](point.count)}</span>`}
        <span class="value number">${valueText(line.metric, point)}</span>
      </div>
      ${index === place.line ? detail : nothing}`
  }
  return html`<div class="muted">${stepText(step)}</div>
    ${lines.map(row)}
    ${step.arrivals.map((arrival) => html`<div class="arrival truncate">${arrival}</div>`)}`
}
