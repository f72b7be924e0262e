import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import type { Series } from '../../../../server/contract/monitor.js'
import { navigate } from '../../../platform/router.js'
import { icons } from '../../../ui/icons.js'
import { emptyState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import { isRate, metricName, missedName, segmentName } from '../metrics.js'
import { monitorData } from '../monitor-data.js'
import { formatSpan } from '../periods.js'
import { currentScope, type MonitorScope } from '../scope.js'
import { strings as shared } from '../strings.js'
import { monitorStyles } from '../styles.js'
import { tracesOf, worstScores } from '../trace-filters.js'
import '../traces-dialog.js'
import type { TracesDialog } from '../traces-dialog.js'
import {
  chartDataOf,
  type ChartData,
  type ChartLine,
  type ExtraLine,
  type Place,
} from './chart-data.js'
import './plot.js'
import { swatch, swatchStyles } from './point-tip.js'
import { seriesTable } from './series-table.js'
import { strings } from './strings.js'

type SeriesQuery = MonitorScope & { metric: string; split: string }

function legendEntry(line: ChartLine) {
  return html`<span class="entry row"
    >${swatch(line)}<span class="truncate">${line.name}</span></span
  >`
}

/** One metric over time: `<tb-monitor-chart metric="cost" split="model" .scope=${scope}>`. */
@customElement('tb-monitor-chart')
export class MonitorChart extends LitElement {
  static override styles = [
    sharedStyles,
    monitorStyles,
    swatchStyles,
    css`
      :host {
        min-width: 0;
        min-height: calc(var(--chart-height, 260px) + 30px);
      }
      .legend {
        gap: 2px 14px;
      }
      .entry {
        gap: 6px;
        max-width: 220px;
      }
      .table {
        height: var(--chart-height, 260px);
        overflow: auto;
      }
      th {
        position: sticky;
        top: 0;
        background: var(--bg-raised);
      }
      td {
        padding-block: 5px;
      }
    `,
  ]

  @property() metric = 'traffic'
  /** A segment whose values each get a line. */
  @property() split? = ''
  /** For a score: the end of its scale where the worst are. */
  @property() worse: 'up' | 'down' = 'down'
  @property({ attribute: false }) scope = currentScope()
  @property({ attribute: false }) extraLines: ExtraLine[] = []
  @state() private asTable = false
  @query('tb-traces-dialog') private dialog!: TracesDialog

  private series = monitorData<Series, SeriesQuery>(this, 'series', () => ({
    ...this.scope,
    metric: this.metric,
    split: this.split ?? '',
  }))

  private openTraces({ steps, lines }: ChartData, place: Place, scope: MonitorScope) {
    const [step, line] = [steps[place.step], lines[place.line]]
    if (!step || !line) return
    if (line.apart) return navigate(line.apart.href)
    const { value = null, hits } = line.points[place.step] ?? {}
    // A rate of zero has no traces of its own, so those that it rests on are shown.
    const metric = isRate(line.metric) && hits === 0 ? 'traffic' : line.metric
    const isWorst = metric.startsWith('score_worst:') && value !== null
    const whose = line.segments ? Object.values(line.segments) : [strings.all]
    const traces = tracesOf(metric, scope, line.segments)
    const title = traces.without ? missedName(metric) : metricName(metric)
    const about = [title, ...whose, formatSpan(step)]
    this.dialog.show(about, {
      ...traces,
      ...(isWorst && worstScores(value, this.worse)),
      from: step.from,
      to: step.to,
    })
  }

  private legend({ steps, lines }: ChartData) {
    const shaded = lines.some(({ points }) => points.some((point) => point && point.low !== null))
    const entries = html`${lines.length > 1 ? lines.map(legendEntry) : nothing}
    ${shaded ? html`<span class="muted">${strings.band}</span>` : nothing}
    ${steps.some(({ partial }) => partial) ? html`<span class="muted">${strings.partial}</span>` : nothing}`
    return html`<div class="legend row wrap small">
      ${this.asTable ? nothing : entries}
      <span class="spacer"></span>
      <button class="link" @click=${() => (this.asTable = !this.asTable)}>
        ${this.asTable ? strings.showChart : strings.showTable}
      </button>
    </div>`
  }

  private chart(series: Series, asked: SeriesQuery) {
    const { metric, split, ...scope } = asked
    const points = series.lines.flatMap((line) => line.points)
    const withheld = points.some((point) => point.withheld)
    if (points.every(({ value }) => value === null)) {
      return withheld
        ? emptyState({ icon: icons.alert, title: shared.withheldTitle, text: shared.withheldText })
        : emptyState({ icon: icons.pulse, title: strings.empty, text: strings.emptyText })
    }
    const data = chartDataOf(series, metric, split, this.extraLines)
    const open = (place: Place) => this.openTraces(data, place, scope)
    const plot = html`<tb-plot
      .data=${guard([series, this.extraLines], () => data)}
      @pick=${({ detail }: CustomEvent<Place>) => open(detail)}
    ></tb-plot>`
    return html`${this.asTable ? seriesTable(data, open) : plot} ${this.legend(data)}
    ${withheld ? html`<p class="hint">${strings.partlyWithheld}</p>` : nothing}
    ${series.capped ? html`<p class="hint">${strings.capped(segmentName(split))}</p>` : nothing}`
  }

  override render() {
    return html`${this.series.render((series, asked) => this.chart(series, asked))}
      <tb-traces-dialog></tb-traces-dialog>`
  }
}
