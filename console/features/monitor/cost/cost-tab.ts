import { html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { CostReport, Spending } from '../../../../server/contract/cost.js'
import { getFilter, onNavigate } from '../../../platform/router.js'
import { subscribe } from '../../../platform/subscribe.js'
import { icons } from '../../../ui/icons.js'
import { emptyState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import '../chart/monitor-chart.js'
import { metricName } from '../metrics.js'
import { monitorData } from '../monitor-data.js'
import { currentScope } from '../scope.js'
import { breakdown } from './breakdown.js'
import { estimatesIn, gapsIn, totalFigures } from './figures.js'
import './price-editor.js'
import { strings } from './strings.js'
import { costStyles, tableStyles } from './styles.js'

@customElement('tb-monitor-cost')
export class MonitorCost extends LitElement {
  static override styles = [sharedStyles, tableStyles, costStyles]

  @property({ attribute: false }) scope = currentScope()
  /** Whatever shows a cost is read again when this changes. */
  @state() private priceEdits = 0
  @query('tb-price-editor') private editor!: HTMLElement

  private report = monitorData<CostReport>(this, 'cost', () => ({
    ...this.scope,
    by: getFilter('by'),
    priceEdits: this.priceEdits || undefined,
  }))

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  private chart(metric: string) {
    return html`<section class="card" aria-label=${metricName(metric)}>
      <h2 class="heading">${metricName(metric)}</h2>
      <tb-monitor-chart metric=${metric} .scope=${this.scope}></tb-monitor-chart>
    </section>`
  }

  private gaps(total: Spending) {
    return html`<p class="notice warning row">
      ${gapsIn(total)}
      <button ?hidden=${total.unpricedCalls === 0} @click=${() => this.editor.scrollIntoView()}>
        ${strings.toPrices}
      </button>
    </p>`
  }

  private view(report: CostReport) {
    const { total } = report
    if (total.calls === 0) {
      return emptyState({ icon: icons.clock, title: strings.empty, text: strings.emptyText })
    }
    return html`${total.partial ? this.gaps(total) : nothing} ${estimatesIn(total)}
      ${totalFigures(total)}
      <div class="charts">
        ${this.chart('latency_p50')} ${this.chart('latency_p95')} ${this.chart('tokens')}
        ${keyed(this.priceEdits, this.chart('cost'))}
      </div>
      ${breakdown(report)}`
  }

  override render() {
    return html`<div class="stack">
      ${this.report.render((report) => this.view(report))}
      <tb-price-editor
        .unpriced=${this.report.reply()?.unpriced ?? []}
        @prices-changed=${() => (this.priceEdits += 1)}
      ></tb-price-editor>
    </div>`
  }
}
