import { html, nothing } from 'lit'
import type { Overview } from '../../../../server/contract/monitor.js'
import { strings as canaryStrings } from '../canaries/strings.js'
import { formatValue, metricName } from '../metrics.js'
import { formatSpan } from '../periods.js'
import { strings as shared } from '../strings.js'
import { strings } from './strings.js'
import { canaryChip, changeBars, verdictChips, type Rate } from './verdict.js'

function change({ metric, worse, explanation }: Rate) {
  return html`<div class="row wrap">${verdictChips(explanation, worse)}</div>
    <p><b>${strings.named(metricName(metric))}</b>${explanation.sentence}</p>`
}

/** With the counts, since little traffic can hide a change. */
function noChange(rates: Rate[]) {
  const answer = (verdict: string, text: string) =>
    html`<div class="row"><span class="chip">${verdict}</span></div>
      <p>${text}</p>`
  const canary = rates[0]?.explanation.canary
  if (canary?.state === 'down') {
    const [from, to] = [formatValue('canary', canary.before), formatValue('canary', canary.after)]
    return html`<div class="row">${canaryChip(canary)}</div>
      <p>${canaryStrings.fell(from, to, canary.cases)}</p>`
  }
  const compared = rates.find(({ explanation }) => explanation.unknown === null)
  if (!compared) return answer(strings.verdicts.too_little_data, strings.noBaseline)
  const { before, after } = compared.explanation
  const counted = shared.counted[compared.base]
  return answer(strings.neither, strings.steady(counted(after.count), counted(before.count)))
}

/** The answer at a glance, from the rate whose change matters most. */
export function headline({ rates, headline: metric, before, after }: Overview) {
  const moved = rates.find((rate) => rate.metric === metric)
  return html`<section class="headline card stack" aria-labelledby="question">
    <div class="row wrap">
      <h2 id="question" class="spacer">${strings.question}</h2>
      <span class="hint">${strings.against(formatSpan(after), formatSpan(before))}</span>
    </div>
    <div class="finding">
      <div class="stack">${moved ? change(moved) : noChange(rates)}</div>
      ${moved ? changeBars(moved.explanation, moved.worse) : nothing}
    </div>
  </section>`
}
