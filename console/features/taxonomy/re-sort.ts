import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { Category } from '../../../server/contract/taxonomy.js'
import { listenForShortcuts } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { emptyState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { toastError } from '../../ui/toast.js'
import { fileNotes, keyAt, readNotes, type Note } from './filing.js'
import { strings } from './strings.js'
import { categoryUrl, traceLink } from './views.js'

/** Shows a split or redefined category's notes one at a time, each to be kept or moved. */
@customElement('tb-re-sort')
export class ReSort extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .sheet {
        max-width: 680px;
        margin: auto;
        padding: 32px 20px;
        overflow-wrap: anywhere;
      }
      .note {
        min-height: 72px;
        font-size: 16px;
        white-space: pre-wrap;
      }
      .choice {
        justify-content: start;
        gap: 12px;
        padding: 8px 12px;
        text-align: start;
        white-space: normal;
      }
      .choice .muted {
        display: block;
        font-weight: 400;
      }
      .choices {
        gap: 6px;
      }
    `,
  ]

  @property({ attribute: false }) category!: Category
  @property({ attribute: false }) active: Category[] = []
  @state() private saving = false
  /** Fixed on opening, so that another lead's change never gives a key a new meaning. */
  private choices: Category[] = []

  private readonly notes = new PagedList(this, async () => {
    const { items } = await readNotes({ category: this.category.id, unsorted: true, limit: 1 })
    return { items }
  })

  constructor() {
    super()
    subscribe(this, () =>
      listenForShortcuts(() =>
        this.choices.flatMap((target, index) => {
          const key = keyAt(index)
          return key ? { key, run: () => this.sort(target) } : []
        }),
      ),
    )
  }

  override firstUpdated() {
    // The parts of a split are the newest categories, so they get the first keys.
    const others = this.active.filter(({ id }) => id !== this.category.id).reverse()
    this.choices = [this.category, ...others]
    void this.notes.reload()
  }

  private async sort(target: Category) {
    const note = this.notes.items?.[0]
    if (!note || this.saving) return
    this.saving = true
    const remove = target.id === this.category.id ? [] : [this.category.id]
    await fileNotes({ labelIds: [note.id], add: [target.id], remove }).catch(toastError)
    await this.notes.reload()
    this.saving = false
    this.dispatchEvent(new Event('sorted'))
  }

  override render() {
    const back = (text: string) =>
      html`<a class="button" href=${categoryUrl(this.category.id)}>${text}</a>`
    const done = () =>
      emptyState({
        icon: icons.check,
        title: strings.allSorted,
        action: back(strings.backToCategory),
      })
    const sheet = (notes: Note[]) =>
      html`<div class="sheet stack" aria-busy=${this.saving}>
        <div class="row">
          <h2>${strings.reSorting(this.category.name)}</h2>
          <span class="chip">${strings.left(this.category.unsortedCount)}</span>
          <span class="spacer"></span>
          ${back(strings.finishLater)}
        </div>
        <div class="card stack" aria-live="polite">
          ${notes.map(
            (note) =>
              html`<p class="note">${note.note || strings.noNote}</p>
                ${traceLink(note)}`,
          )}
        </div>
        <div class="choices stack">
          ${this.choices.map((target, index) => this.renderChoice(target, index))}
        </div>
      </div>`
    return this.notes.render(sheet, done)
  }

  private renderChoice(target: Category, index: number) {
    const key = keyAt(index)
    return html`<button class="choice" @click=${() => this.sort(target)}>
      ${key ? html`<kbd>${key}</kbd>` : nothing}
      <span
        >${index === 0 ? strings.keepIn(target.name) : target.name}<span class="muted"
          >${target.definition}</span
        ></span
      >
    </button>`
  }
}
