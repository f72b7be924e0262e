import { html, nothing } from 'lit'
import type { Overview } from '../../../../server/contract/monitor.js'
import { metricName } from '../metrics.js'
import { formatSpan } from '../periods.js'
import { strings } from './strings.js'
import { changeBars, verdictChips } from './verdict.js'

/** The answer at a glance, from the rate whose change matters most. */
export function headline({ rates, headline: metric, before, after }: Overview) {
  const moved = rates.find((rate) => rate.metric === metric)
  const compared = rates.some(({ explanation }) => explanation.unknown === null)
  const answer = moved
    ? html`<div class="row wrap">${verdictChips(moved.explanation, moved.worse)}</div>
        <p><b>${strings.named(metricName(moved.metric))}</b>${moved.explanation.sentence}</p>`
    : html`<div class="row">
          <span class="chip ${compared ? 'success' : ''}"
            >${compared ? strings.neither : strings.verdicts.too_little_data}</span
          >
        </div>
        <p>${compared ? strings.steady : strings.noBaseline}</p>`
  return html`<section class="headline card stack" aria-labelledby="question">
    <div class="row wrap">
      <h2 id="question" class="spacer">${strings.question}</h2>
      <span class="hint">${strings.against(formatSpan(after), formatSpan(before))}</span>
    </div>
    <div class="finding">
      <div class="stack">${answer}</div>
      ${moved ? changeBars(moved.explanation, moved.worse) : nothing}
    </div>
  </section>`
}
