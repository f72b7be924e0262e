import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { AdjacentTurns } from '../../../server/contract/browse.js'
import type { JudgmentPage } from '../../../server/contract/judgments.js'
import type { LabelPage } from '../../../server/contract/labels.js'
import type { ReviewView } from '../../../server/contract/queue.js'
import type { CategoryList } from '../../../server/contract/taxonomy.js'
import { api, withQuery } from '../../platform/api.js'
import { navigate } from '../../platform/router.js'
import { listenForShortcuts } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { emptyState, errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { addressWithin, tracePath } from './addresses.js'
import { strings as browseStrings } from './browse-strings.js'
import './conversation.js'
import { detailStrings as strings } from './detail-strings.js'
import { detailStyles } from './detail-styles.js'
import { fold } from './fold.js'
import './raw-spans.js'
import { sendToReview } from './send-to-review.js'
import { signalChip } from './trace-chips.js'
import { detailsView, judgmentView, labelView, replayView, scoresView } from './trace-facts.js'
import { waterfall } from './waterfall.js'

async function readDetail(traceId: string) {
  const view = await api.get<ReviewView>(`/api/v1/review/${encodeURIComponent(traceId)}`)
  if (!view.trace) return null
  const [turns, { labels }, { judgments }, { categories }] = await Promise.all([
    api.get<AdjacentTurns>(`${tracePath(traceId)}/turns`),
    api.get<LabelPage>('/api/v1/labels', { traceId }),
    api.get<JudgmentPage>('/api/v1/judgments', { traceId }),
    api.get<CategoryList>('/api/v1/categories', { archived: true }),
  ])
  return { view, trace: view.trace, turns, labels, judgment: judgments[0], categories }
}
type Detail = NonNullable<Awaited<ReturnType<typeof readDetail>>>

function section(title: string, content: unknown) {
  if (!content) return nothing
  return html`<section aria-label=${title}>
    <h2>${title}</h2>
    ${content}
  </section>`
}

function panes({ view, trace, labels, judgment, categories }: Detail) {
  const { id, signals, steps, scores } = trace
  const chips = html`<div class="row wrap">${signals.map(({ kind }) => signalChip(kind))}</div>`
  const comments = view.votes.map(({ comment }) => comment && html`<q dir="auto">${comment}</q>`)
  return html`<div class="panes">
    <tb-conversation .view=${view} .failingStep=${judgment?.failingStep ?? null}></tb-conversation>
    <aside tabindex="0" aria-label=${strings.details}>
      ${section(browseStrings.signals, signals.length > 0 && [chips, comments])}
      ${section(strings.judgment, judgment && judgmentView(judgment, categories))}
      ${section(strings.labels, labels.length > 1 && labels.map((label) => labelView(label, categories)))}
      ${section(strings.steps, steps.length > 0 && waterfall(trace))}
      ${section(strings.scores, scores.length > 0 && scoresView(scores))}
      ${section(strings.details, detailsView(trace))} ${section(strings.replay, replayView(trace))}
      ${fold(strings.raw, () => html`<tb-raw-spans .traceId=${id}></tb-raw-spans>`)}
    </aside>
  </div>`
}

/** One trace, with all that is known about it. Fires `queued` with the ids that it sent to review. */
@customElement('tb-trace')
export class TraceDetail extends LitElement {
  static override styles = [sharedStyles, detailStyles]

  @property() traceId = ''

  private readonly detail = new Task(this, {
    args: () => [this.traceId],
    task: ([traceId]) => readDetail(traceId),
  })

  constructor() {
    super()
    this.addEventListener('rebuilt', () => void this.detail.run())
    subscribe(this, () =>
      listenForShortcuts(() => [
        { key: 'k', run: () => this.openTurn('previous'), repeatable: true },
        { key: 'j', run: () => this.openTurn('next'), repeatable: true },
      ]),
    )
  }

  private openTurn(side: keyof AdjacentTurns) {
    const id = this.detail.value?.turns[side]
    if (id) navigate(addressWithin(id), { replace: true })
  }

  private async send(id: string) {
    const queued = await sendToReview([id])
    if (queued) this.dispatchEvent(new CustomEvent('queued', { detail: queued }))
  }

  private actions({ trace, turns, judgment }: Detail) {
    const turn = (side: keyof AdjacentTurns, key: string) =>
      html`<button class="ghost" ?disabled=${!turns[side]} @click=${() => this.openTurn(side)}>
        ${strings[side]}<kbd aria-hidden="true">${key}</kbd>
      </button>`
    const send = html`<button
      ?hidden=${!hasRole('annotator')}
      class="primary"
      @click=${() => this.send(trace.id)}
    >
      ${icons.inbox}${browseStrings.send}
    </button>`
    return html`${turns.previous || turns.next ? [turn('previous', 'K'), turn('next', 'J')] : nothing}
      <a
        ?hidden=${!hasRole('annotator')}
        class="button"
        href=${withQuery('/review', { trace: trace.id })}
        >${strings.label}</a
      >
      ${!judgment && trace.text === 'kept' ? send : nothing}`
  }

  override render() {
    const detail = this.detail.value
    const notFound = emptyState({
      icon: icons.search,
      title: strings.notFound,
      text: strings.notFoundText,
    })
    return html`<header class="page-header">
        <a class="button ghost back" href=${addressWithin()}
          >${icons.chevron}${browseStrings.title}</a
        >
        <h1 class="mono truncate spacer">${detail?.trace.id ?? this.traceId}</h1>
        ${detail && this.actions(detail)}
      </header>
      ${this.detail.render({
        pending: loadingState,
        complete: (found) => (found ? panes(found) : notFound),
        error: (error) => errorState(error, () => this.detail.run()),
      })}`
  }
}
