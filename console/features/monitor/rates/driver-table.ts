import { html, nothing } from 'lit'
import type { Driver, Explanation } from '../../../../server/contract/monitor.js'
import { formatPoints, formatRate, segmentName } from '../metrics.js'
import { strings as shared } from '../strings.js'
import { strings } from './strings.js'

function movement(before: number | null, after: number | null) {
  const text = (share: number | null) => (share === null ? '–' : formatRate(share))
  return html`<td class="number"><span class="muted">${text(before)} →</span> ${text(after)}</td>`
}

/** The segments behind a change. `open` shows the traces of one of them. */
export function driverTable(
  explanation: Explanation,
  open: (segment: string, value: string) => void,
) {
  const row = ({ segment, value, before, after, effect, isNew }: Driver, hasEffect: boolean) =>
    html`<tr>
      <td>
        <span class="muted">${segmentName(segment)}</span>
        ${value === null ? shared.none : html`<button class="link" @click=${() => open(segment, value)}>${value}</button>`}
        ${isNew ? html`<span class="chip accent">${strings.isNew}</span>` : nothing}
      </td>
      ${movement(before.share, after.share)} ${movement(before.rate, after.rate)}
      <td class="number">${hasEffect ? formatPoints(effect) : nothing}</td>
    </tr>`
  const groups = [
    { title: strings.mix, drivers: explanation.mixDrivers, hasEffect: true },
    { title: strings.within, drivers: explanation.withinDrivers, hasEffect: true },
    { title: strings.arrivals, drivers: explanation.arrivals, hasEffect: false },
  ].filter(({ drivers }) => drivers.length > 0)
  if (groups.length === 0) return nothing
  return html`<div class="drivers">
    <table>
      ${groups.map(
        ({ title, drivers, hasEffect }) =>
          html`<tbody>
            <tr>
              <th scope="col">${title}</th>
              <th scope="col" class="number">${strings.share}</th>
              <th scope="col" class="number">${strings.rate}</th>
              ${hasEffect ? html`<th scope="col" class="number">${strings.effect}</th>` : html`<td></td>`}
            </tr>
            ${drivers.map((driver) => row(driver, hasEffect))}
          </tbody>`,
      )}
    </table>
  </div>`
}
