import { css, html } from 'lit'
import type { ScoreSummaries } from '../../../../server/contract/monitor.js'
import { formatNumber, formatShare } from '../../../platform/format.js'
import { strings } from './strings.js'

export type Score = ScoreSummaries['scores'][number]

/** The scores from `least` to `most`, both included. */
export interface Bin {
  least: number
  most: number
  share: number
}

const MOST_BINS = 21
const MOST_LABELS = 7

/** As many even bins as the values' own spacing allows. */
function binsOf(distribution: Score['distribution']): Bin[] {
  const values = distribution.map(({ value }) => value)
  const [first = 0] = values
  const range = (values.at(-1) ?? first) - first
  const spacing = Math.min(...values.slice(1).map((value, index) => value - (values[index] ?? 0)))
  const width = spacing * Math.ceil(range / spacing / (MOST_BINS - 1) - 1e-9) || 1
  const indexOf = (value: number) => Math.floor((value - first) / width + 1e-9)
  const filled = new Map<number, Bin>()
  for (const { value, share } of distribution) {
    const bin = filled.get(indexOf(value)) ?? { least: value, share: 0 }
    filled.set(indexOf(value), { least: bin.least, most: value, share: bin.share + share })
  }
  return Array.from({ length: indexOf(first + range) + 1 }, (_, index) => {
    const start = first + index * width
    return filled.get(index) ?? { least: start, most: start, share: 0 }
  })
}

export function binName({ least, most }: Bin): string {
  return least === most ? formatNumber(least) : `${formatNumber(least)} – ${formatNumber(most)}`
}

/** Bars that hold some of the worst 5% stand out. Each opens its traces. */
export function histogram({ name, worse, worst, distribution }: Score, open: (bin: Bin) => void) {
  const bins = binsOf(distribution)
  const top = Math.max(...bins.map(({ share }) => share))
  const amongWorst = ({ least, most }: Bin) =>
    worst.value !== null && (worse === 'up' ? most >= worst.value : least <= worst.value)
  const bar = (bin: Bin) => {
    if (bin.share === 0) return html`<span></span>`
    const label = strings.bar(binName(bin), formatShare(bin.share))
    return html`<button aria-label=${label} title=${label} @click=${() => open(bin)}>
      <i
        class=${amongWorst(bin) ? 'worst' : ''}
        .style=${`height: ${(100 * bin.share) / top}%`}
      ></i>
    </button>`
  }
  const labelEvery = Math.ceil(bins.length / MOST_LABELS)
  const tick = (bin: Bin, index: number) =>
    html`<span>${index % labelEvery === 0 ? formatNumber(bin.least) : ''}</span>`
  return html`<div role="group" aria-label=${strings.distribution(name)}>
    <div class="histogram">${bins.map(bar)}</div>
    <div class="ticks hint" aria-hidden="true">${bins.map(tick)}</div>
  </div>`
}

export const histogramStyles = css`
  .histogram,
  .ticks {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 2px;
  }
  .histogram {
    height: 96px;
    border-bottom: 1px solid var(--border-strong);
  }
  .histogram button {
    align-items: end;
    padding: 0;
    border: 0;
    border-radius: 2px 2px 0 0;
  }
  .histogram i {
    flex: 1;
    min-height: 2px;
    border-radius: inherit;
    background: var(--accent);
    opacity: 0.75;
  }
  .histogram .worst {
    background: var(--danger);
  }
  .ticks {
    justify-items: center;
  }
`
