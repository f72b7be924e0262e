import { html, nothing, type TemplateResult } from 'lit'
import type { Comparison } from '../../../../server/contract/experiments.js'
import { formatNumber } from '../../../platform/format.js'
import { formatMean, titleOf, toneOf } from './figures.js'
import { strings } from './strings.js'

function wordsOf({ verdict, winner, variants, metrics, experiment, leastUsers }: Comparison) {
  const { metric } = experiment.primary
  const title = titleOf(metric)
  const results = metrics[0]?.results ?? []
  const meanOf = (index: number) => formatMean(metric, results[index]?.mean?.value ?? 0)
  switch (verdict) {
    case 'split_off':
      return [strings.splitOff, strings.splitOffText]
    case 'feedback_only':
      return [strings.feedbackOnly, strings.feedbackOnlyText]
    case 'undecided':
      return [strings.undecided, strings.undecidedText(title)]
    case 'too_little_data': {
      const have = variants.map(
        ({ name }, index) => `${name} ${formatNumber(results[index]?.users ?? 0)}`,
      )
      return [strings.tooLittle, strings.tooLittleText(title, leastUsers, have.join(', '))]
    }
    case 'winner': {
      const index = variants.findIndex(({ name }) => name === winner)
      if (index === 0) return [strings.baselineWins, strings.allWorse(title)]
      return [strings.wins(winner ?? ''), strings.beats(title, meanOf(index), meanOf(0))]
    }
  }
}

/** The other metrics on which a winning variant is clearly worse than the baseline. */
function drawbacksOf({ winner, variants, metrics }: Comparison): string[] {
  const index = variants.findIndex(({ name }) => name === winner)
  const worse = metrics.filter(
    ({ results, better }) => toneOf(results[index]?.difference, better) === 'worse',
  )
  return worse.map(({ metric }) => titleOf(metric))
}

export function verdictCard(comparison: Comparison): TemplateResult {
  const [heading, text] = wordsOf(comparison)
  const drawbacks = drawbacksOf(comparison)
  const leftOut = (count: number, say: (count: number) => string) =>
    count > 0 ? html`<p class="hint">${say(count)}</p>` : nothing
  return html`<div class="card verdict ${comparison.verdict}">
    <h2>${heading}</h2>
    <p>${text}</p>
    ${drawbacks.length > 0 ? html`<p class="worse">${strings.drawbacks(drawbacks)}</p>` : nothing}
    ${leftOut(comparison.answersWithoutUser, strings.withoutUser)}
    ${leftOut(comparison.answersHeldForFeedback, strings.heldForFeedback)}
  </div>`
}
