import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { DisagreementPage, Label } from '../../../../../server/contract/labels.js'
import type { ReviewView } from '../../../../../server/contract/queue.js'
import type { CategoryList } from '../../../../../server/contract/taxonomy.js'
import { api, withQuery } from '../../../../platform/api.js'
import { listenForShortcuts, type Shortcut } from '../../../../platform/shortcuts.js'
import { subscribe } from '../../../../platform/subscribe.js'
import { hasRole } from '../../../../platform/session.js'
import { errorState, loadingState } from '../../../../ui/states.js'
import { toast, toastError } from '../../../../ui/toast.js'
import { section, sectionStyles } from '../../../access/section.js'
import '../../../traces/conversation.js'
import { keyHint } from '../../key-hint.js'
import { liveData } from '../live-data.js'
import type { NameOf } from './figures.js'
import { labelCard, writtenStyles } from './label-card.js'
import { strings } from './strings.js'

/** A press this soon after a colleague changed the screen was meant for what it showed before. */
const UNREAD_MS = 1000

/** One disagreement at a time: the conversation, and its labels side by side. */
@customElement('tb-disagreements')
export class Disagreements extends LitElement {
  static override styles = [
    sectionStyles,
    writtenStyles,
    css`
      section:has(.toolbar) {
        grid-template-columns: minmax(0, 1fr) auto;
      }
      section:has(.toolbar) > .stack {
        display: contents;
      }
      .stack > :not(.toolbar) {
        grid-column: 1 / -1;
      }
      tb-conversation {
        max-height: 52vh;
        overflow: hidden;
        border: 1px solid var(--border);
        border-radius: var(--radius-large);
      }
      .labels {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(260px, 1fr));
        gap: 12px;
      }
    `,
  ]

  @property({ attribute: false }) nameOf!: NameOf
  /** By id, so that a list that changes meanwhile does not change what is on screen. */
  @state() private shownId?: string
  @state() private page?: DisagreementPage
  /** Whether the list holds those that a lead has settled, instead of the open ones. */
  @state() private showsSettled = false
  private settling = false
  private unreadUntil = 0

  private data = liveData(
    this,
    async () => {
      const settled = this.showsSettled
      const [page, { categories }] = await Promise.all([
        api.get<DisagreementPage>('/api/v1/labels/disagreements', { settled, limit: 50 }),
        api.get<CategoryList>('/api/v1/categories', { archived: true }),
      ])
      if (settled !== this.showsSettled) return categories
      const before = this.shownRevisions
      this.page = page
      this.shownId = this.shown?.traceId
      if (before && before !== this.shownRevisions && !this.settling) {
        this.unreadUntil = Date.now() + UNREAD_MS
      }
      return categories
    },
    ['labels', 'categories'],
  )

  private view = new Task(this, {
    args: () => [this.shown?.traceId],
    task: ([id]) => (id ? api.get<ReviewView>(`/api/v1/review/${encodeURIComponent(id)}`) : null),
  })

  constructor() {
    super()
    subscribe(this, () => listenForShortcuts(() => this.shortcuts()))
  }

  private get all() {
    return this.page?.disagreements ?? []
  }

  private get shown() {
    return this.all.find(({ traceId }) => traceId === this.shownId) ?? this.all[0]
  }

  private get shownRevisions() {
    return this.shown?.labels.map(({ id, revision }) => `${id}.${revision}`).join()
  }

  private get place() {
    return this.shown ? this.all.indexOf(this.shown) : 0
  }

  private shortcuts(): Shortcut[] {
    const { shown } = this
    // A key must not settle a conversation that is not on screen yet.
    if (!shown || this.view.value?.traceId !== shown.traceId) return []
    const choices = shown.labels.map((label, index) => ({
      key: String(index + 1),
      run: () => this.settle(label),
    }))
    return [...choices, { key: 'n', run: () => this.showNext(), repeatable: true }]
  }

  private showNext() {
    this.shownId = this.all[this.place + 1]?.traceId ?? this.all[0]?.traceId
  }

  private async showSettled(settled: boolean) {
    this.showsSettled = settled
    this.page = undefined
    await this.data.reload()
  }

  /** The label that a lead had settled on, as far as this screen knows. */
  private get settledId() {
    return this.shown?.labels.find(({ settledBy }) => settledBy)?.id ?? null
  }

  private async decide(request: () => Promise<unknown>, done: string) {
    if (this.settling) return
    if (Date.now() < this.unreadUntil) {
      toast(strings.justChanged)
      return
    }
    this.settling = true
    try {
      await request()
      toast(done)
      if (!this.showsSettled) this.showNext()
    } catch (error) {
      toastError(error)
    }
    await this.data.reload()
    this.settling = false
  }

  private settle({ id: labelId, revision, annotator }: Label) {
    const body = { labelId, revision, was: this.settledId }
    const done = strings.settled(this.nameOf(annotator))
    return this.decide(() => api.post('/api/v1/labels/settle', body), done)
  }

  private unsettle({ id: was, traceId }: Label) {
    return this.decide(() => api.post('/api/v1/labels/unsettle', { traceId, was }), strings.undone)
  }

  private toolbar() {
    const { shown, showsSettled } = this
    const { length } = this.all
    const other = html`<button class="ghost" @click=${() => this.showSettled(!showsSettled)}>
      ${showsSettled ? strings.showOpen : strings.showSettled}
    </button>`
    if (!shown) return html`<div class="row toolbar">${other}</div>`
    const next = html`<button data-repeatable @click=${() => this.showNext()}>
      ${strings.next}${keyHint('N')}
    </button>`
    return html`<div class="row wrap toolbar">
      <span class="muted"
        >${strings.position(this.place + 1, length, Boolean(this.page?.nextCursor))}</span
      >
      ${other}
      <a class="button" href=${withQuery('/review', { trace: shown.traceId })}
        >${strings.labelYourself}</a
      >
      ${length > 1 ? next : nothing}
    </div>`
  }

  private action(label: Label, index: number) {
    if (label.settledBy) {
      return html`<span class="muted small truncate"
          >${strings.settledBy(this.nameOf(label.settledBy))}</span
        >
        <button ?hidden=${!hasRole('lead')} @click=${() => this.unsettle(label)}>
          ${strings.undo}
        </button>`
    }
    return html`<button ?hidden=${!hasRole('lead')} @click=${() => this.settle(label)}>
      ${strings.settle}${index < 9 ? keyHint(String(index + 1)) : nothing}
    </button>`
  }

  private sideBySide(view: ReviewView, labels: Label[], categories: CategoryList['categories']) {
    const cards = labels.map((label, index) => {
      const action = this.action(label, index)
      const name = this.nameOf(label.annotator)
      return labelCard({ label, name, trace: view.trace, categories, action })
    })
    return html`<tb-conversation .view=${view}></tb-conversation>
      <div class="labels">${cards}</div>`
  }

  override render() {
    const content = this.data.render((categories) => {
      const { shown } = this
      if (!this.page) return [this.toolbar(), loadingState()]
      const none = this.showsSettled ? strings.noSettlement : strings.noDisagreement
      if (!shown) return [this.toolbar(), html`<p class="none">${none}</p>`]
      const compared = this.view.render({
        pending: loadingState,
        complete: (view) => view && this.sideBySide(view, shown.labels, categories),
        error: (error) => errorState(error, () => this.view.run()),
      })
      return [this.toolbar(), compared]
    })
    const title = this.showsSettled ? strings.settlements : strings.disagreements
    return section(title, strings.disagreementsText, content)
  }
}
