import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query } from 'lit/decorators.js'
import type { CanarySeries, Overview } from '../../../../server/contract/monitor.js'
import { getFilter, onNavigate, setFilters } from '../../../platform/router.js'
import { subscribe } from '../../../platform/subscribe.js'
import { icons } from '../../../ui/icons.js'
import { emptyState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import { canaryLines } from '../canaries/canary-line.js'
import { basisText, valueText } from '../chart/chart-data.js'
import '../chart/monitor-chart.js'
import { metricName } from '../metrics.js'
import { monitorData, offeredSegments } from '../monitor-data.js'
import { currentScope, sentenceLanguage } from '../scope.js'
import { currentSplit, splitChoice } from '../split-choice.js'
import { strings as shared } from '../strings.js'
import { monitorStyles } from '../styles.js'
import './change-explanation.js'
import { headline } from './headline.js'
import { groupOf, rateCards, rateCardStyles } from './rate-cards.js'
import { strings } from './strings.js'
import { verdictStyles, type Rate } from './verdict.js'

function chosenRate({ rates, headline: moved }: Overview): Rate | undefined {
  const named = (name?: string | null) => rates.find(({ metric }) => metric === name)
  return named(getFilter('metric')) ?? named(moved) ?? rates[0]
}

@customElement('tb-monitor-rates')
export class RatesTab extends LitElement {
  static override styles = [
    sharedStyles,
    monitorStyles,
    verdictStyles,
    rateCardStyles,
    css`
      :host {
        container-type: inline-size;
      }
      .headline {
        background: var(--bg-subtle);
      }
      .headline p {
        font-size: 15px;
      }
      .headline .chip {
        padding: 3px 11px;
        border-radius: 14px;
        font-size: 13px;
        font-weight: 600;
      }
      .columns {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        align-items: start;
        gap: 16px;
      }
      .chart {
        scroll-margin-top: calc(var(--bar-height) + 12px);
      }
      @container (width > 960px) {
        .columns {
          grid-template-columns: 368px minmax(0, 1fr);
        }
        .detail {
          position: sticky;
          top: calc(var(--bar-height) + 12px);
        }
      }
    `,
  ]

  @property({ attribute: false }) scope = currentScope()
  @query('.chart') private chartCard?: HTMLElement

  private overview = monitorData<Overview>(this, 'overview', () => ({
    ...this.scope,
    language: sentenceLanguage,
  }))
  private canary = monitorData<CanarySeries>(this, 'canary', () => this.scope)
  private offered = offeredSegments(this)

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  private choose(metric: string) {
    setFilters({ metric })
    this.chartCard?.scrollIntoView({ block: 'nearest' })
  }

  private chart(rate: Rate, { rates }: Overview) {
    const { metric, explanation } = rate
    const suspects = explanation.cause === 'within' ? explanation.arrivals : []
    const [driver] = [...explanation.mixDrivers, ...explanation.withinDrivers, ...suspects]
    const split = currentSplit(this.scope, driver?.segment)
    const isThumbs = groupOf(metric) === 'thumbs'
    const responseRate = rates
      .filter((other) => isThumbs && other !== rate && other.metric === 'voted')
      .map((voted) => ({ ...voted, name: metricName(voted.metric) }))
    return html`<section class="chart card stack" aria-labelledby="charted">
      <div class="row wrap">
        <h2 id="charted">${metricName(metric)}</h2>
        <span class="muted spacer"
          >${valueText(metric, explanation.after)} · ${basisText(rate, explanation.after)}</span
        >
        ${splitChoice(this.scope, split, this.offered.reply())}
      </div>
      <tb-monitor-chart
        metric=${metric}
        split=${split}
        .scope=${this.scope}
        .extraLines=${[...responseRate, ...canaryLines(this.canary.reply())]}
      ></tb-monitor-chart>
      ${isThumbs ? html`<p class="hint">${strings.thumbs}</p>` : nothing}
    </section>`
  }

  private content(overview: Overview) {
    const { answers, withheld, rates } = overview
    const rate = chosenRate(overview)
    if (withheld) {
      return emptyState({
        icon: icons.alert,
        title: shared.withheldTitle,
        text: shared.withheldText,
      })
    }
    if (answers === 0) {
      return emptyState({ icon: icons.pulse, title: strings.empty, text: strings.emptyText })
    }
    if (!rate) {
      const text = strings.quietText(shared.counted.answers(answers))
      return emptyState({ icon: icons.check, title: strings.quiet, text })
    }
    return html`${headline(overview)}
      <div class="columns">
        <div class="stack">${rateCards(rates, rate, (metric) => this.choose(metric))}</div>
        <div class="detail stack">
          ${this.chart(rate, overview)}
          <tb-change-explanation
            .scope=${this.scope}
            .rate=${rate}
            .suggested=${overview}
          ></tb-change-explanation>
        </div>
      </div>`
  }

  override render() {
    return this.overview.render((overview) => this.content(overview))
  }
}
