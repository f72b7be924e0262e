import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { BlindComparison, WinRate } from '../../../server/contract/blind.js'
import { api, messageOf } from '../../platform/api.js'
import { formatShare } from '../../platform/format.js'
import { onChanged } from '../../platform/realtime.js'
import { hasRole } from '../../platform/session.js'
import { subscribe } from '../../platform/subscribe.js'
import { sharedStyles } from '../../ui/styles.js'
import { createSubmission, textOf } from '../access/submission.js'
import { blindAddress, blindPath } from './blind-addresses.js'
import { blindStrings as strings } from './blind-strings.js'

const LEFT_OUT = ['identical', 'unanswered', 'unsampled'] as const

const listed = (parts: unknown[]) => parts.filter(Boolean).join(' · ')

function leadOf({ low, high }: { low: number; high: number }) {
  if (low > 0.5) return html`<span class="chip success">${strings.leads.candidate}</span>`
  if (high < 0.5) return html`<span class="chip danger">${strings.leads.baseline}</span>`
  return html`<span class="chip">${strings.leads.none}</span>`
}

function winRate(record: WinRate, facts: unknown[]) {
  const { share } = record
  if (!share) return html`<p class="muted spacer">${strings.notYet}</p>`
  const interval = strings.interval(formatShare(share.low), formatShare(share.high))
  return html`<div class="spacer">
    <p class="row wrap">
      <strong>${strings.winRate(formatShare(share.rate))}</strong>${leadOf(share)}
    </p>
    <p class="muted small">${listed([interval, strings.record(record), ...facts])}</p>
  </div>`
}

function judgeTrouble({
  available,
  error,
  failed,
  calls,
  waiting,
  budgetLeft,
}: BlindComparison['judge']) {
  const isOverBudget = available && (waiting || calls) > budgetLeft
  const lead = failed > 0 ? strings.failed(failed) : strings.retrying
  return html`${error && html`<p class="notice warning" role="alert">${lead} ${error}</p>`}
  ${isOverBudget ? html`<p class="muted small">${strings.overBudget(budgetLeft)}</p>` : nothing}`
}

/** The win rates of a comparison, and the ways to add to them. */
@customElement('tb-blind-card')
export class BlindCard extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: contents;
      }
      h4 {
        width: 72px;
        margin: 0;
        font-weight: 500;
      }
      .rater .spacer {
        min-width: 200px;
      }
    `,
  ]

  @property() run = ''
  @property() baseline = ''

  private readonly rates = new Task(this, {
    args: () => [blindPath(this)],
    task: ([path], { signal }) => api.get<BlindComparison>(path, {}, { signal }),
  })

  private readonly judging = createSubmission(this, async (fields) => {
    const send = textOf(fields, 'action') === 'stop' ? api.delete : api.post
    await send(blindPath(this, '/judge'))
    await this.rates.run()
  })

  constructor() {
    super()
    subscribe(this, () => onChanged('runs', () => void this.rates.run()))
  }

  override render() {
    const { value, error } = this.rates
    if (error) return html`<p class="notice danger">${strings.title}: ${messageOf(error)}</p>`
    if (!value) return nothing
    const leftOut = LEFT_OUT.map((kind) => value[kind] > 0 && strings.leftOut[kind](value[kind]))
    return html`<section class="card stack" aria-label=${strings.title}>
      <div class="row wrap">
        <h3>${strings.title}</h3>
        <span class="muted">${listed([strings.pairs(value.pairs), ...leftOut])}</span>
      </div>
      ${value.pairs > 0 ? this.renderRaters(value) : nothing}
    </section>`
  }

  private renderRaters({ people, judge }: BlindComparison) {
    const inconsistent = judge.inconsistent > 0 && strings.inconsistent(judge.inconsistent)
    return html`<div class="rater row wrap">
        <h4>${strings.people}</h4>
        ${winRate(people, [strings.raters(people.raters)])}
        ${hasRole('lead') ? html`<a class="button" href=${blindAddress(true)}>${strings.start}</a>` : nothing}
      </div>
      <form class="rater row wrap" @submit=${this.judging.submit}>
        <h4>${strings.judge}</h4>
        ${winRate(judge, [judge.model, inconsistent])} ${this.renderJudging(judge)}
      </form>
      ${this.judging.notice()} ${judgeTrouble(judge)}`
  }

  private renderJudging({ waiting, calls, available }: BlindComparison['judge']) {
    const button = (text: string) => (hasRole('lead') ? this.judging.button(text, '') : nothing)
    if (waiting > 0) {
      return html`<span class="muted" role="status">${strings.waiting(waiting)}</span>
        <input type="hidden" name="action" value="stop" />${button(strings.stop)}`
    }
    if (!available) return html`<span class="muted small">${strings.unavailable}</span>`
    return calls > 0 ? button(strings.ask(calls)) : nothing
  }
}
