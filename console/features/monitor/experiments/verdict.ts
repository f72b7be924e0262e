import { html, nothing, type TemplateResult } from 'lit'
import type { Comparison } from '../../../../server/contract/experiments.js'
import { formatNumber } from '../../../platform/format.js'
import { formatMean, titleOf } from './figures.js'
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

export function verdictCard(comparison: Comparison): TemplateResult {
  const [heading, text] = wordsOf(comparison)
  const leftOut = (
    figure: 'answersWithoutUser' | 'answersHeldForFeedback',
    say: (count: number) => string,
  ) => {
    const count = comparison.variants.reduce((sum, variant) => sum + variant[figure], 0)
    return count > 0 ? html`<p class="muted small">${say(count)}</p>` : nothing
  }
  return html`<div class="card verdict ${comparison.verdict}">
    <h2>${heading}</h2>
    <p>${text}</p>
    ${leftOut('answersWithoutUser', strings.withoutUser)}
    ${leftOut('answersHeldForFeedback', strings.heldForFeedback)}
  </div>`
}
