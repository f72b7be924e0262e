import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query } from 'lit/decorators.js'
import type { Explanation, Overview } from '../../../../server/contract/monitor.js'
import { getFilter, onNavigate, setFilters } from '../../../platform/router.js'
import { subscribe } from '../../../platform/subscribe.js'
import { sharedStyles } from '../../../ui/styles.js'
import { dayFields, dayFieldStyles } from '../day-fields.js'
import { metricName } from '../metrics.js'
import { monitorData } from '../monitor-data.js'
import { formatSpan, parseDays } from '../periods.js'
import { currentScope, sentenceLanguage } from '../scope.js'
import { monitorStyles } from '../styles.js'
import { tracesOf } from '../trace-filters.js'
import '../traces-dialog.js'
import type { TracesDialog } from '../traces-dialog.js'
import { driverTable } from './driver-table.js'
import { strings } from './strings.js'
import { changeBars, verdictChips, verdictStyles, type Rate } from './verdict.js'

const SIDES = ['before', 'after'] as const
type Side = (typeof SIDES)[number]

/** Why a rate differs between two periods, which the URL can name. */
@customElement('tb-change-explanation')
export class ChangeExplanation extends LitElement {
  static override styles = [
    sharedStyles,
    dayFieldStyles,
    monitorStyles,
    verdictStyles,
    css`
      .periods {
        gap: 8px 16px;
      }
      .drivers {
        overflow-x: auto;
      }
      .number {
        white-space: nowrap;
      }
      tr > :first-child {
        padding-inline-start: 0;
      }
      tr > :last-child {
        padding-inline-end: 0;
      }
    `,
  ]

  @property({ attribute: false }) scope = currentScope()
  @property({ attribute: false }) rate!: Rate
  /** The periods that are compared until others are picked. */
  @property({ attribute: false }) suggested!: Pick<Overview, Side | 'headline'>
  @query('tb-traces-dialog') private dialog!: TracesDialog

  private explanation = monitorData<Explanation>(this, 'explain', () => {
    const periods = SIDES.map((side) => [side, `${this.period(side).from}/${this.period(side).to}`])
    return {
      ...this.scope,
      ...Object.fromEntries(periods),
      signal: this.rate.metric,
      language: sentenceLanguage,
    }
  })

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  private period(side: Side) {
    return parseDays(getFilter(side)) ?? this.suggested[side]
  }

  private openTraces(segment: string, value: string) {
    const { metric } = this.rate
    const { from, to } = this.period('after')
    const filter = tracesOf(metric, { ...this.scope, from, to }, { [segment]: value })
    this.dialog.show([metricName(metric), value, formatSpan({ from, to })], filter)
  }

  private periodFields(side: Side) {
    const fields = dayFields(strings[side], this.period(side), (days) =>
      setFilters({ [side]: days }),
    )
    return html`<span class="row wrap"><span class="muted">${strings[side]}</span>${fields}</span>`
  }

  private finding(explanation: Explanation) {
    const { metric, worse } = this.rate
    const table = driverTable(explanation, (segment, value) => this.openTraces(segment, value))
    const inHeadline = metric === this.suggested.headline && !SIDES.some(getFilter)
    if (inHeadline && table !== nothing) return table
    return html`<div class="finding">
        <div class="stack">
          <div class="row wrap">${verdictChips(explanation, worse)}</div>
          <p>${explanation.sentence}</p>
        </div>
        ${explanation.cause === 'none' ? nothing : changeBars(explanation, worse)}
      </div>
      ${table}`
  }

  override render() {
    const reset = html`<button
      class="ghost"
      @click=${() => setFilters({ before: null, after: null })}
    >
      ${strings.reset}
    </button>`
    return html`<section class="card stack" aria-labelledby="why">
        <div class="row wrap">
          <h2 id="why" class="spacer">${strings.why}</h2>
          <span class="hint"
            >${strings.against(formatSpan(this.period('after')), formatSpan(this.period('before')))}</span
          >
        </div>
        <div class="periods row wrap">
          ${SIDES.map((side) => this.periodFields(side))} ${SIDES.some(getFilter) ? reset : nothing}
        </div>
        ${this.explanation.render((explanation) => this.finding(explanation))}
      </section>
      <tb-traces-dialog></tb-traces-dialog>`
  }
}
