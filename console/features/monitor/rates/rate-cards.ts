import { css, html, nothing } from 'lit'
import type { Explanation, Point } from '../../../../server/contract/monitor.js'
import { valueText } from '../chart/chart-data.js'
import { formatPoints, isOutcome, metricName } from '../metrics.js'
import { strings } from './strings.js'
import { tonesOf, type Rate } from './verdict.js'

const GROUPS = ['signals', 'thumbs', 'outcomes'] as const

export function groupOf(metric: string): (typeof GROUPS)[number] {
  if (['thumb_down', 'thumb_up', 'voted'].includes(metric)) return 'thumbs'
  return isOutcome(metric) ? 'outcomes' : 'signals'
}

/** It starts from zero, so that noise looks as small as it is. */
function sparkline(all: Point[]) {
  const points = all.slice(all.findIndex(({ value }) => value !== null))
  const top = Math.max(...points.map(({ value }) => value ?? 0)) || 1
  const corners = points.flatMap(({ value }, index) =>
    value === null ? [] : `${index},${1 - value / top}`,
  )
  return html`<svg
    class="sparkline"
    aria-hidden="true"
    preserveAspectRatio="none"
    viewBox="0 0 ${Math.max(1, points.length - 1)} 1"
  >
    <polyline points=${corners.join(' ')}></polyline>
  </svg>`
}

/** A change beyond noise is a chip, in the colour of its cause. */
function changeOf(explanation: Explanation, worse: Rate['worse']) {
  const tones = tonesOf(explanation, worse)
  const tone = tones.within || tones.mix
  const cause = strings.causes[explanation.cause]
  return html`<span class=${tone ? `chip ${tone}` : 'hint'} title=${cause}>
    ${formatPoints(explanation.change)} <span class="visually-hidden">${cause}</span>
  </span>`
}

function rateCard(
  { metric, base, worse, points, explanation }: Rate,
  chosen: boolean,
  choose: () => void,
) {
  return html`<button class="rate" aria-pressed=${chosen} @click=${choose}>
    <span class="name truncate">${metricName(metric)}</span>
    <span class="line">
      <span class="figure">${valueText(metric, explanation.after)}</span>
      ${explanation.unknown ? nothing : changeOf(explanation, worse)}
    </span>
    <span class="line"><span class="hint">${strings.shareOf[base]}</span>${sparkline(points)}</span>
  </button>`
}

export function rateCards(rates: Rate[], chosen: Rate, choose: (metric: string) => void) {
  return GROUPS.map((group) => {
    const members = rates.filter(({ metric }) => groupOf(metric) === group)
    if (members.length === 0) return nothing
    return html`<section aria-labelledby=${group}>
      <h2 id=${group} class="hint">${strings.groups[group]}</h2>
      <div class="rates">
        ${members.map((rate) => rateCard(rate, rate === chosen, () => choose(rate.metric)))}
      </div>
    </section>`
  })
}

export const rateCardStyles = css`
  .rates {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(174px, 1fr));
    gap: 8px;
    margin-top: 4px;
  }
  .rate {
    position: relative;
    flex-direction: column;
    align-items: stretch;
    gap: 1px;
    padding: 8px 10px;
    border-color: var(--border);
    border-radius: var(--radius-large);
    text-align: start;
  }
  .rate[aria-pressed='true'] {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  .line {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 6px;
  }
  .sparkline {
    align-self: center;
    width: 64px;
    min-width: 0;
    height: 14px;
    overflow: visible;
  }
  polyline {
    fill: none;
    stroke: var(--accent);
    stroke-width: 1.25;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
  .rate .chip {
    padding: 0 6px;
  }
`
