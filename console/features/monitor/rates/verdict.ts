import { css, html, nothing, svg } from 'lit'
import type { CanaryFinding, Explanation, Overview } from '../../../../server/contract/monitor.js'
import { strings as canaryStrings } from '../canaries/strings.js'
import { formatPoints } from '../metrics.js'
import { strings } from './strings.js'

export type Rate = Overview['rates'][number]

const WITHIN_TONES = { worse: 'danger', better: 'success', neither: 'accent' }

const chip = (text: string, tone = '') => html`<span class="chip ${tone}">${text}</span>`

function directionOf(change: number, worse: Rate['worse']) {
  if (worse === null) return 'neither'
  const moved = change > 0 ? 'up' : 'down'
  return moved === worse ? 'worse' : 'better'
}

/** The tone of each part of a change. A part that is within noise has none. */
export function tonesOf({ cause, mix, within }: Explanation, worse: Rate['worse']) {
  const mixTone = directionOf(mix, worse) === 'worse' ? 'warning' : 'accent'
  return {
    mix: cause === 'mix' || cause === 'both' ? mixTone : '',
    within: cause === 'within' || cause === 'both' ? WITHIN_TONES[directionOf(within, worse)] : '',
  }
}

function segmentChips(explanation: Explanation, worse: Rate['worse']) {
  const { verdicts } = strings
  const { cause, unknown, mix, within } = explanation
  if (cause === 'none') return chip(unknown ? verdicts[unknown] : strings.causes.none)
  if (cause !== 'both' && explanation.rivals.length > 0) return chip(verdicts.either, 'warning')
  const tones = tonesOf(explanation, worse)
  return [
    tones.within ? chip(verdicts.within[directionOf(within, worse)], tones.within) : nothing,
    tones.mix ? chip(verdicts.mix[directionOf(mix, worse)], tones.mix) : nothing,
    tones.within ? nothing : chip(verdicts.notWithin),
  ]
}

export function canaryChip({ state }: CanaryFinding) {
  const tone = state === 'unreachable' ? 'warning' : ''
  return chip(canaryStrings.chips[state], state === 'down' ? 'danger' : tone)
}

/** Where the canary can tell, it has the last word, as it does in the sentence. */
export function verdictChips(explanation: Explanation, worse: Rate['worse']) {
  const { canary, cause } = explanation
  if (!canary || (!canary.verdict && canary.state !== 'down'))
    return segmentChips(explanation, worse)
  const { verdicts } = strings
  const ofCanary = canaryChip(canary)
  if (canary.verdict === 'inputs') return [chip(canaryStrings.inputs, 'warning'), ofCanary]
  if (canary.verdict === 'system') return [chip(verdicts.within.worse, 'danger'), ofCanary]
  if (canary.state === 'down' && cause !== 'none') return ofCanary
  return [segmentChips(explanation, worse), ofCanary]
}

/** A waterfall: the mix, then the change within segments, reach the whole change. */
export function changeBars(explanation: Explanation, worse: Rate['worse']) {
  const { mix, within, change } = explanation
  const tones = tonesOf(explanation, worse)
  const least = Math.min(0, mix, change)
  const width = Math.max(0, mix, change) - least || 1
  const percent = (amount: number) => `${(100 * amount) / width}%`
  const row = (name: string, start: number, amount: number, tone: string) => {
    const bar = svg`<rect class=${tone} x=${percent(Math.min(start, start + amount) - least)}
      width=${percent(Math.abs(amount))} height="100%" rx="2" />`
    return html`<span class="muted">${name}</span>
      <svg aria-hidden="true">${bar}</svg>
      <span class="number">${formatPoints(amount)}</span>`
  }
  return html`<div class="bars small">
    ${row(strings.mix, 0, mix, tones.mix)} ${row(strings.within, mix, within, tones.within)}
    ${row(strings.change, 0, change, 'whole')}
  </div>`
}

export const verdictStyles = css`
  .finding {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 14px 40px;
  }
  .finding > .stack {
    flex: 3 1 340px;
    gap: 8px;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .bars {
    display: grid;
    flex: 1 1 300px;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 5px 10px;
    max-width: 480px;
  }
  .bars svg {
    width: 100%;
    height: 12px;
    border-radius: 2px;
    background: var(--bg-hover);
    fill: var(--border-strong);
  }
  rect.whole {
    fill: var(--text-muted);
  }
  rect.warning {
    fill: light-dark(#d99417, #edbd62);
  }
  rect.danger {
    fill: var(--danger);
  }
  rect.success {
    fill: var(--success);
  }
  rect.accent {
    fill: var(--accent);
  }
`
