import { html, nothing } from 'lit'
import type { Spending } from '../../../../server/contract/cost.js'
import { formatNumber, formatShare } from '../../../platform/format.js'
import { formatValue } from '../metrics.js'
import { strings } from './strings.js'

const unknown = () => html`<span class="muted">${strings.unknown}</span>`

function amount(metric: string, value: number | null, partial: boolean, estimatedCalls: number) {
  if (value === null) return unknown()
  const word = partial ? strings.atLeast : estimatedCalls > 0 && strings.about
  const bound = word ? html`<span class="muted small">${word}</span> ` : nothing
  return html`${bound}${formatValue(metric, value)}`
}

export const costOf = ({ cost, partial, estimatedCalls }: Spending) =>
  amount('cost', cost, partial, estimatedCalls)

export function costPerResolvedOf({
  resolved,
  costPerResolved,
  partial,
  estimatedCalls,
}: Spending) {
  return resolved ? amount('cost', costPerResolved, partial, estimatedCalls) : '–'
}

export function tokensOf(spending: Spending, part: 'inputTokens' | 'outputTokens') {
  return amount('tokens', spending[part], spending.uncountedCalls > 0, spending.estimatedCalls)
}

export function cacheHitRateOf({ cacheHitRate }: Spending) {
  return cacheHitRate === null ? unknown() : formatShare(cacheHitRate)
}

function figure(title: string, value: unknown, note: string) {
  return html`<div class="card">
    <dt class="muted">${title}</dt>
    <dd class="figure">${value}</dd>
    <dd class="muted small">${note}</dd>
  </div>`
}

export function totalFigures(total: Spending) {
  const { resolved, inputTokens, outputTokens } = total
  const resolvedNote = resolved ? strings.resolved(resolved) : strings.noneResolved
  const tokens = strings.tokens(
    formatValue('tokens', inputTokens),
    formatValue('tokens', outputTokens),
  )
  return html`<dl class="figures">
    ${figure(strings.cost, costOf(total), strings.atTheTime)}
    ${figure(strings.perResolved, costPerResolvedOf(total), resolvedNote)}
    ${figure(strings.cacheHitRate, cacheHitRateOf(total), strings.ofInput)}
    ${figure(strings.calls, formatNumber(total.calls), inputTokens === null ? '' : tokens)}
  </dl>`
}

export function estimatesIn({ estimatedCalls }: Spending) {
  if (estimatedCalls === 0) return nothing
  return html`<p class="notice">${strings.estimated(estimatedCalls)}</p>`
}

/** Why the cost is partial or unknown. */
export function gapsIn({ cost, unpricedCalls, uncountedCalls }: Spending) {
  return html`<span>
    <strong>${cost === null ? strings.noCost : strings.partial}</strong>
    ${unpricedCalls > 0 ? strings.unpriced(unpricedCalls) : nothing}
    ${uncountedCalls > 0 ? strings.uncounted(uncountedCalls) : nothing}
  </span>`
}
