import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import type { Verdict } from '../../../server/contract/labels.js'
import type { SimilarPage } from '../../../server/contract/queue.js'
import type { CategoryList } from '../../../server/contract/taxonomy.js'
import { api, messageOf } from '../../platform/api.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { emptyState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { unmadeCategories, type Draft } from './draft.js'
import { currentScope } from './scope.js'
import { similarStrings } from './similar-strings.js'
import { strings } from './strings.js'

type Similar = SimilarPage['items'][number]

/** A look at the items like one trace, to give some of them its label. */
@customElement('tb-similar-items')
export class SimilarItems extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .list {
        max-height: max(160px, 100vh - 380px);
        overflow: auto;
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      .item,
      .all {
        display: flex;
        gap: 10px;
        padding: 8px 12px;
      }
      .all {
        position: sticky;
        top: 0;
        align-items: center;
        background: var(--bg-subtle);
      }
      .item {
        border-top: 1px solid var(--border);
        overflow-wrap: anywhere;
      }
      .item input[type='checkbox'] {
        margin-top: 3px;
      }
      .item span span {
        display: block;
      }
      .question {
        font-weight: 500;
      }
      .page-body {
        padding: 8px 12px 12px;
      }
    `,
  ]

  @property() traceId = ''
  @property({ attribute: false }) draft!: Draft
  @property({ attribute: false }) edit!: (change: Partial<Draft>) => void
  /** Rejects when the server did not take it. */
  @property({ attribute: false }) apply!: (verdict: Verdict, traceIds: string[]) => Promise<void>

  @state() private chosen = new Set<string>()
  @state() private categories: CategoryList['categories'] = []
  @state() private problem = ''
  @state() private busy = false

  private list = new PagedList<Similar>(this, async (cursor) => {
    const path = `/api/v1/review/${encodeURIComponent(this.traceId)}/similar`
    this.categories = (await api.get<CategoryList>('/api/v1/categories')).categories
    return api.get<SimilarPage>(path, { cursor, queue: currentScope().queue })
  })

  override firstUpdated() {
    void this.list.restart()
  }

  private tick(items: Similar[], ticked: boolean) {
    const chosen = new Set(this.chosen)
    for (const { traceId } of items) {
      if (ticked) chosen.add(traceId)
      else chosen.delete(traceId)
    }
    this.chosen = chosen
  }

  private async submit() {
    const { verdict } = this.draft
    this.problem = verdict ? '' : strings.chooseVerdict
    if (!verdict) return
    this.busy = true
    await this.apply(verdict, [...this.chosen]).catch(
      (error: unknown) => (this.problem = strings.notSaved(messageOf(error))),
    )
    this.busy = false
  }

  private checkbox(items: Similar[]) {
    return html`<input
      type="checkbox"
      .checked=${live(items.every(({ traceId }) => this.chosen.has(traceId)))}
      @change=${({ target }: { target: HTMLInputElement }) => this.tick(items, target.checked)}
    />`
  }

  private rows(items: Similar[]) {
    const row = (item: Similar) =>
      html`<label class="item">
        ${this.checkbox([item])}
        <span>
          <span class="question" dir="auto">${item.question}</span>
          <span class="muted" dir="auto">${item.answer ?? similarStrings.noAnswer}</span>
        </span>
      </label>`
    return html`<label class="all">
        ${this.checkbox(items)}<span class="spacer">${similarStrings.all}</span>
        <span class="muted small">${similarStrings.chosen(this.chosen.size)}</span>
      </label>
      ${items.map(row)}`
  }

  private verdictChoice(verdict: Verdict) {
    return html`<label class="row">
      <input
        type="radio"
        name="verdict"
        .checked=${live(this.draft.verdict === verdict)}
        @change=${() => this.edit({ verdict })}
      />${strings[verdict]}
    </label>`
  }

  override render() {
    const { draft, chosen } = this
    const filed = draft.verdict === 'fail' ? draft.categoryIds : []
    const categories = this.categories.filter(({ id }) => filed.includes(id))
    return html`<div class="stack">
      <p class="muted">${similarStrings.text}</p>
      <div class="list">
        ${this.list.render(
          (items) => this.rows(items),
          () => emptyState({ icon: icons.check, title: similarStrings.none }),
        )}
      </div>
      <label class="field"
        >${strings.note}
        <textarea
          rows="2"
          dir="auto"
          placeholder=${strings.notePlaceholder}
          .value=${live(draft.note)}
          @input=${({ target }: { target: HTMLTextAreaElement }) => this.edit({ note: target.value })}
        ></textarea>
      </label>
      ${this.problem ? html`<p class="notice danger" role="alert">${this.problem}</p>` : nothing}
      <div class="row wrap">
        <div class="row" role="radiogroup" aria-label=${similarStrings.verdict}>
          ${this.verdictChoice('pass')}${this.verdictChoice('fail')}
        </div>
        ${[...categories.map(({ name }) => name), ...unmadeCategories(draft, draft.verdict)].map((name) => html`<span class="chip accent">${name}</span>`)}
        <span class="spacer"></span>
        <button
          class="primary"
          ?disabled=${this.busy || chosen.size === 0}
          @click=${() => this.submit()}
        >
          ${similarStrings.apply(chosen.size)}
        </button>
      </div>
    </div>`
  }
}
