import { css, html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { Topic, TopicReport } from '../../../../server/contract/topics.js'
import { withQuery } from '../../../platform/api.js'
import { formatNumber } from '../../../platform/format.js'
import { icons } from '../../../ui/icons.js'
import { emptyState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import { formatRate } from '../metrics.js'
import { monitorData } from '../monitor-data.js'
import { currentScope } from '../scope.js'
import { strings } from './strings.js'

function shareRow(topic: Topic, period: 'before' | 'after', largest: number) {
  const { share, count } = topic[period]
  const width = `${(100 * share) / largest}%`
  return html`<span class="muted">${strings[period]}</span>
    <span class="bar ${period}"
      ><svg aria-hidden="true"><rect width=${width} height="8" rx="2" /></svg
    ></span>
    <span class="number">${formatRate(share)}</span>
    <span class="number muted">(${formatNumber(count)})</span>`
}

function exampleLink({ traceId, question }: Topic['examples'][number]) {
  const address = withQuery('/traces', { trace: traceId })
  return html`<li><a class="truncate" dir="auto" href=${address}>${question}</a></li>`
}

function topicCard(topic: Topic, largest: number) {
  return html`<article class="card">
    <div>
      <div class="row">
        <h3>${topic.name}</h3>
        <span class="chip ${topic.isNew ? 'accent' : ''}">
          ${topic.isNew ? strings.isNew : strings.growing}
        </span>
      </div>
      <div class="shares small">
        ${shareRow(topic, 'before', largest)} ${shareRow(topic, 'after', largest)}
      </div>
    </div>
    <ul aria-label=${strings.examples}>
      ${topic.examples.map(exampleLink)}
    </ul>
  </article>`
}

function view({ sampled, unknown, topics }: TopicReport) {
  const icon = icons.search
  const basis = strings.basis(sampled.after, sampled.before)
  if (unknown) {
    const text =
      unknown === 'not_sampled' ? strings.notSampledText : `${basis} ${strings.tooFewText}`
    return emptyState({ icon, title: strings[unknown], text })
  }
  if (topics.length === 0) return emptyState({ icon, title: strings.none, text: basis })
  const largest = Math.max(...topics.map(({ after }) => after.share))
  return html`<div>
      <h2>${strings.title}</h2>
      <p class="muted">${basis}</p>
    </div>
    ${topics.map((topic) => topicCard(topic, largest))}`
}

@customElement('tb-monitor-topics')
export class MonitorTopics extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      article {
        display: grid;
        grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
        gap: 12px 40px;
      }
      @media (width < 900px) {
        article {
          grid-template-columns: minmax(0, 1fr);
        }
      }
      .shares {
        display: grid;
        grid-template-columns: 70px 1fr 40px 36px;
        align-items: center;
        gap: 2px 8px;
        margin-top: 8px;
      }
      .bar svg {
        display: block;
        width: 100%;
        height: 8px;
        border-radius: 2px;
        background: var(--bg-hover);
        fill: var(--text-muted);
      }
      .after svg {
        fill: var(--accent-solid);
      }
      ul {
        margin: 0;
        padding: 0;
        list-style: none;
      }
      a {
        display: block;
        padding: 3px 8px;
        border-radius: var(--radius);
        color: var(--text);
        text-decoration-color: var(--border-strong);
      }
      a:hover {
        background: var(--bg-hover);
      }
    `,
  ]

  @property({ attribute: false }) scope = currentScope()

  private report = monitorData<TopicReport>(this, 'topics', () => this.scope)

  override render() {
    return this.report.render(view)
  }
}
