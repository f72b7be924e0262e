import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query } from 'lit/decorators.js'
import type { TraceFilter } from '../../../../server/contract/browse.js'
import type { ScoreSummaries } from '../../../../server/contract/monitor.js'
import { getFilter, onNavigate, setFilters } from '../../../platform/router.js'
import { subscribe } from '../../../platform/subscribe.js'
import { icons } from '../../../ui/icons.js'
import { select } from '../../../ui/select.js'
import { emptyState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import { scoreName } from '../../judges/names.js'
import { intervalText, valueText } from '../chart/chart-data.js'
import '../chart/monitor-chart.js'
import { metricName } from '../metrics.js'
import { monitorData, offeredSegments } from '../monitor-data.js'
import { formatSpan } from '../periods.js'
import { currentScope } from '../scope.js'
import { currentSplit, splitChoice } from '../split-choice.js'
import { strings as shared } from '../strings.js'
import { monitorStyles } from '../styles.js'
import { scoreBound, tracesOf, worstScores } from '../trace-filters.js'
import '../traces-dialog.js'
import type { TracesDialog } from '../traces-dialog.js'
import { binName, histogram, histogramStyles, type Bin, type Score } from './histogram.js'
import { strings } from './strings.js'

@customElement('tb-monitor-scores')
export class ScoresTab extends LitElement {
  static override styles = [
    sharedStyles,
    monitorStyles,
    histogramStyles,
    css`
      .grid {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(min(360px, 100%), 1fr));
        gap: 12px;
      }
      .figures {
        gap: 32px;
      }
      .over-time {
        margin-top: 8px;
      }
      .figure button.link {
        color: var(--danger);
      }
    `,
  ]

  @property({ attribute: false }) scope = currentScope()
  @query('tb-traces-dialog') private dialog!: TracesDialog

  private summaries = monitorData<ScoreSummaries>(this, 'scores', () => this.scope)
  private offered = offeredSegments(this)

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  private openTraces(name: string, which: string, range: TraceFilter) {
    const filter = { ...tracesOf(`score_mean:${name}`, this.scope), ...range }
    this.dialog.show([scoreName(name), which, formatSpan(this.scope)], filter)
  }

  private worstFigure({ name, worse, worst }: Score) {
    const { value } = worst
    const text = valueText(`score_worst:${name}`, worst)
    if (value === null) return html`<span class="figure">${text}</span>`
    const open = () => this.openTraces(name, strings.worst, worstScores(value, worse))
    return html`<span class="figure"
        ><button class="link" aria-label="${strings.worst} ${text}" @click=${open}>
          ${text}
        </button></span
      >
      <span class="hint">${strings.reach[worse]}</span>`
  }

  private summary(score: Score) {
    const { name, worse, mean, distribution } = score
    const metric = `score_mean:${name}`
    const openBin = (bin: Bin) => {
      const range = { scoreFrom: scoreBound(bin.least, -1), scoreTo: scoreBound(bin.most, 1) }
      this.openTraces(name, binName(bin), range)
    }
    return html`<section class="card stack" aria-label=${scoreName(name)}>
      <div class="row">
        <h2 class="spacer truncate">${scoreName(name)}</h2>
        <span class="hint">${shared.counted.scores(mean.count)} · ${strings.worse[worse]}</span>
      </div>
      <div class="figures row">
        <div>
          <div class="hint">${strings.mean}</div>
          <span class="figure">${valueText(metric, mean)}</span>
          <span class="hint">${intervalText(metric, mean)}</span>
        </div>
        <div>
          <div class="hint">${strings.worst}</div>
          ${this.worstFigure(score)}
        </div>
      </div>
      ${mean.withheld ? html`<p class="hint">${shared.withheldText}</p>` : nothing}
      ${distribution.length > 0 ? histogram(score, openBin) : nothing}
    </section>`
  }

  private overTime({ name, worse }: Score, scores: Score[]) {
    const split = currentSplit(this.scope)
    const chart = (metric: string) =>
      html`<div class="card stack">
        <h3>${metricName(metric)}</h3>
        <tb-monitor-chart
          metric=${metric}
          split=${split}
          worse=${worse}
          .scope=${this.scope}
        ></tb-monitor-chart>
      </div>`
    const scoreChoice = select({
      label: strings.score,
      options: scores.map((score) => [score.name, scoreName(score.name)]),
      value: name,
      onChange: (score) => setFilters({ score }),
    })
    return html`<div class="over-time row wrap">
        <h2 class="spacer">${strings.overTime}</h2>
        ${scores.length > 1 ? scoreChoice : nothing}
        ${splitChoice(this.scope, split, this.offered.reply())}
      </div>
      <div class="grid">${chart(`score_mean:${name}`)} ${chart(`score_worst:${name}`)}</div>`
  }

  private content({ scores }: ScoreSummaries) {
    const chosen = scores.find(({ name }) => name === getFilter('score')) ?? scores[0]
    if (!chosen)
      return emptyState({ icon: icons.pulse, title: strings.empty, text: strings.emptyText })
    return html`<div class="grid">${scores.map((score) => this.summary(score))}</div>
      ${this.overTime(chosen, scores)}`
  }

  override render() {
    return html`${this.summaries.render((summaries) => this.content(summaries))}
      <tb-traces-dialog></tb-traces-dialog>`
  }
}
