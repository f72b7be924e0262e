import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { SuggestedGroup } from '../../../../server/contract/suggestions.js'
import type { Category } from '../../../../server/contract/taxonomy.js'
import { api } from '../../../platform/api.js'
import { PagedList } from '../../../ui/paged-list.js'
import { select } from '../../../ui/select.js'
import { sharedStyles } from '../../../ui/styles.js'
import { toast } from '../../../ui/toast.js'
import { categoryFields, faultOf } from '../category-fields.js'
import { fileNotes, readNotes, type Note } from '../filing.js'
import { stepThroughNotes, toggleNotes } from '../note-selection.js'
import { strings } from '../strings.js'
import { noteStyles } from '../styles.js'
import { noteRow } from '../views.js'
import { suggestionStrings } from './strings.js'

/** Those of the labels that are still unfiled. */
async function readUnfiled(labelIds: number[]): Promise<Note[]> {
  const wanted = new Set(labelIds)
  const found: Note[] = []
  let cursor: string | null | undefined
  do {
    const page = await readNotes({ category: 'none', cursor, limit: 200 })
    found.push(...page.items.filter(({ id }) => wanted.has(id)))
    cursor = page.nextCursor
  } while (cursor && found.length < wanted.size)
  return found
}

/** Files the ticked notes of a suggested group. Fires `accepted`. */
@customElement('tb-group-form')
export class GroupForm extends LitElement {
  static override styles = [
    sharedStyles,
    noteStyles,
    css`
      ul {
        max-height: 36vh;
        overflow: auto;
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      .note:has(:checked) {
        background: none;
      }
      .note:last-child {
        border: 0;
      }
    `,
  ]

  @property({ attribute: false }) group!: SuggestedGroup
  @property({ attribute: false }) active: Category[] = []
  @state() private ticked = new Set<number>()
  @state() private target?: Category
  @state() private fault = ''
  private saving = false
  private draft = { name: '', definition: '' }

  private readonly notes = new PagedList(this, async () => {
    const items = await readUnfiled(this.group.labelIds)
    this.ticked = new Set(items.map(({ id }) => id))
    return { items }
  })

  override willUpdate() {
    if (this.hasUpdated) return
    this.draft = { name: this.group.name, definition: this.group.definition ?? '' }
    void this.notes.reload()
  }

  private async accept(event: Event) {
    event.preventDefault()
    if (this.saving) return
    this.saving = true
    try {
      // Kept, so that a second try after a failed filing makes no second category.
      this.target ??= await api.post<Category>('/api/v1/categories', this.draft)
      await fileNotes({ labelIds: [...this.ticked], add: [this.target.id], remove: [] })
      toast(strings.filed(this.ticked.size, this.target.name))
      this.dispatchEvent(new Event('accepted'))
    } catch (error) {
      this.fault = faultOf(error)
    }
    this.saving = false
  }

  override render() {
    const count = this.ticked.size
    const targets = select({
      label: suggestionStrings.fileUnder,
      options: [
        ['', suggestionStrings.aNewCategory],
        ...this.active.map(({ id, name }): [string, string] => [id, name]),
      ],
      value: this.target?.id ?? '',
      onChange: (chosen) => (this.target = this.active.find(({ id }) => id === chosen)),
    })
    return html`<form class="stack" @submit=${(event: Event) => this.accept(event)}>
      ${this.notes.render(
        (notes) => this.renderNotes(notes),
        () => html`<p class="muted">${strings.nothingUnfiled}</p>`,
      )}
      <div class="field">${suggestionStrings.fileUnder}${targets}</div>
      ${this.target ? nothing : categoryFields(this.draft, 2)}
      ${this.fault && html`<p class="notice danger" role="alert">${this.fault}</p>`}
      <div class="row">
        ${sourceChip(this.group)}
        <span class="spacer"></span>
        <button class="primary" ?disabled=${count === 0}>
          ${this.target ? suggestionStrings.file(count) : strings.createAndFile(count)}
        </button>
      </div>
    </form>`
  }

  private renderNotes(notes: Note[]) {
    const row = (note: Note) =>
      noteRow({
        note,
        selected: this.ticked.has(note.id),
        toggle: () => (this.ticked = toggleNotes(this.ticked, notes, note.id, undefined)),
      })
    return html`<ul aria-label=${suggestionStrings.notes} @keydown=${stepThroughNotes}>
      ${notes.map(row)}
    </ul>`
  }
}

export function sourceChip({ source }: SuggestedGroup) {
  if (source !== 'model') return nothing
  return html`<span class="chip warning">${suggestionStrings.modelSuggested}</span>`
}
