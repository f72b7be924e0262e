import { html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import { repeat } from 'lit/directives/repeat.js'
import type { Category } from '../../../server/contract/taxonomy.js'
import { api } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import { setFilters } from '../../platform/router.js'
import { listenForShortcuts, type Shortcut } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { throttle } from '../../platform/throttle.js'
import '../../ui/dialog.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast, toastError } from '../../ui/toast.js'
import './category-form.js'
import { categoryList } from './category-list.js'
import { categoryDetails, noCategories } from './category-views.js'
import type { OpenChange } from './changes/change-dialog.js'
import { fileNotes, keyAt, readNotes, type Note } from './filing.js'
import { stepThroughNotes, toggleNotes } from './note-selection.js'
import { strings } from './strings.js'
import { noteStyles, workbenchStyles } from './styles.js'
import { keyHints, noNotes, noteRow, NOTES_DRAG_TYPE } from './views.js'

const SEARCH_MS = 200

/** Notes beside categories. Fires `change-wanted` with an `OpenChange`, and `filed`. */
@customElement('tb-workbench')
export class Workbench extends LitElement {
  static override styles = [sharedStyles, noteStyles, workbenchStyles]

  @property({ attribute: false }) categories: Category[] = []
  @property({ attribute: false }) open?: Category
  @state() private selection = new Set<number>()
  @state() private search = ''
  @state() private keeping = false
  @state() private creating = false
  @query('.notes') private notesPane!: HTMLElement
  @query('[type=search]') private searchBox!: HTMLElement
  private lastToggled?: number
  private filing = false

  private readonly notes = new PagedList(this, (cursor) =>
    readNotes({
      category: this.open?.id ?? 'none',
      search: this.search.trim(),
      cursor,
      limit: 100,
    }),
  )
  private readonly searchSoon = throttle(SEARCH_MS, () => this.notes.reload())

  constructor() {
    super()
    subscribe(this, () => onChanged('labels', () => void this.notes.reload()))
    subscribe(this, () => listenForShortcuts(() => this.shortcuts))
  }

  override firstUpdated() {
    void this.notes.reload()
  }

  private get active() {
    return this.categories.filter(({ archived }) => !archived)
  }

  /** A note that another lead has filed in the meantime is no longer selected. */
  private get selectedIds() {
    return (this.notes.items ?? []).map(({ id }) => id).filter((id) => this.selection.has(id))
  }

  private get boxes() {
    return [...this.renderRoot.querySelectorAll<HTMLElement>('.note input')]
  }

  private get focusedIndex() {
    return this.boxes.findIndex((box) => box.matches(':focus'))
  }

  private get shortcuts(): Shortcut[] {
    const filings = this.active.flatMap((target, index) => {
      const key = keyAt(index)
      return key && target.id !== this.open?.id ? { key, run: () => this.file(target) } : []
    })
    return [
      ...filings,
      { key: 'n', run: () => (this.creating = true) },
      { key: 's', run: () => this.searchBox.focus() },
      { key: 'a', run: () => this.toggleAll(), repeatable: true },
      { key: 'k', run: () => (this.keeping = !this.keeping), repeatable: true },
    ]
  }

  /** Moves the selected notes, or else the focused one, into `target`, or out of the open category. */
  private async file(target?: Category) {
    const { selectedIds, open } = this
    const notes = this.notes.items ?? []
    const focused = notes[this.focusedIndex]
    const labelIds = selectedIds.length === 0 && focused ? [focused.id] : selectedIds
    if (labelIds.length === 0 || this.filing) return
    this.filing = true
    const place = notes.findIndex(({ id }) => id === labelIds[0])
    const add = target ? [target.id] : []
    const remove = open && !(target && this.keeping) ? [open.id] : []
    try {
      await fileNotes({ labelIds, add, remove })
      const count = labelIds.length
      toast(target ? strings.filed(count, target.name) : strings.takenOut(count, open?.name ?? ''))
      this.selection = new Set()
    } catch (error) {
      toastError(error)
    }
    this.dispatchEvent(new Event('filed'))
    await this.notes.reload()
    await this.updateComplete
    this.filing = false
    const next = this.boxes[place] ?? this.boxes.at(-1) ?? this.notesPane
    if (!this.searchBox.matches(':focus') && !this.creating) next.focus()
  }

  private async created(category: Category) {
    this.creating = false
    if (this.selectedIds.length > 0) await this.file(category)
    else this.dispatchEvent(new Event('filed'))
  }

  private async deleteCategory({ id, name }: Category) {
    try {
      await api.delete(`/api/v1/categories/${id}`)
      toast(strings.deleted(name))
      this.dispatchEvent(new Event('filed'))
      setFilters({ category: null })
    } catch (error) {
      toastError(error)
    }
  }

  private toggle(notes: Note[], id: number, event: MouseEvent) {
    const anchor = event.shiftKey ? this.lastToggled : undefined
    this.selection = toggleNotes(this.selection, notes, id, anchor)
    this.lastToggled = id
  }

  private toggleAll() {
    const shown = (this.notes.items ?? []).map(({ id }) => id)
    this.selection = new Set(this.selectedIds.length === shown.length ? [] : shown)
  }

  private startDrag(id: number, event: DragEvent) {
    if (!this.selection.has(id)) this.selection = new Set([id])
    event.dataTransfer?.setData(NOTES_DRAG_TYPE, String(id))
  }

  private searched({ target }: { target: HTMLInputElement }) {
    this.search = target.value
    this.searchSoon()
  }

  private leaveSearch(event: KeyboardEvent) {
    if (event.key !== 'ArrowDown' || event.isComposing) return
    event.preventDefault()
    this.boxes[0]?.focus()
  }

  private readonly change = (detail: OpenChange) =>
    this.dispatchEvent(new CustomEvent('change-wanted', { detail }))

  override render() {
    const { open: category, change } = this
    const count = this.selectedIds.length
    const canMerge = this.active.length > 1
    return html`<section class="notes" tabindex="-1" aria-labelledby="notes">
        ${this.renderNotesBar()}
        ${category && categoryDetails({ category, canMerge, change, remove: () => this.deleteCategory(category) })}
        <div class="spacer">
          ${this.notes.render(
            (notes) => this.renderNotes(notes),
            () => noNotes(Boolean(category), this.search.trim()),
          )}
        </div>
        ${this.renderFooter(count)}
      </section>
      <section class="categories" aria-labelledby="categories">
        <div class="page-header">
          <h2 id="categories" class="spacer">${strings.categories}</h2>
          <button
            ?hidden=${!hasRole('lead')}
            class="primary"
            @click=${() => (this.creating = true)}
          >
            ${icons.plus}${strings.newCategory}
          </button>
        </div>
        ${this.renderCategories()}
      </section>
      <tb-dialog
        heading=${strings.newCategory}
        .open=${this.creating}
        @close=${() => (this.creating = false)}
      >
        ${
          this.creating
            ? html`<tb-category-form
                autofocus
                action=${count > 0 ? strings.createAndFile(count) : strings.create}
                @saved=${(event: CustomEvent<Category>) => this.created(event.detail)}
              ></tb-category-form>`
            : nothing
        }
      </tb-dialog>`
  }

  private renderNotesBar() {
    const shown = this.notes.items?.length ?? 0
    const count = this.selectedIds.length
    const back = html`<a class="back button ghost" href="/taxonomy"
      >${icons.chevron}${strings.unfiled}</a
    >`
    return html`<div class="page-header">
      <input
        type="checkbox"
        ?hidden=${!hasRole('lead')}
        aria-label=${strings.selectAll}
        ?disabled=${shown === 0}
        .checked=${live(count > 0 && count === shown)}
        .indeterminate=${live(count > 0 && count < shown)}
        @click=${() => this.toggleAll()}
      />
      ${this.open && back}
      <h2 id="notes" class="truncate spacer">${this.open?.name ?? strings.unfiled}</h2>
      <input
        type="search"
        maxlength="200"
        aria-label=${strings.search}
        placeholder=${strings.search}
        @input=${(event: { target: HTMLInputElement }) => this.searched(event)}
        @keydown=${(event: KeyboardEvent) => this.leaveSearch(event)}
      />
    </div>`
  }

  private renderFooter(count: number) {
    const inCategory = html`<label class="row">
        <input
          type="checkbox"
          .checked=${live(this.keeping)}
          @click=${() => (this.keeping = !this.keeping)}
        />
        ${strings.keepHere}<kbd aria-hidden="true">K</kbd>
      </label>
      <button ?disabled=${count === 0} @click=${() => this.file()}>${strings.unfile}</button>`
    return html`<footer ?hidden=${!hasRole('lead')} class="row wrap">
      ${count > 0 ? html`<span class="chip accent">${strings.selected(count)}</span>` : nothing}
      ${keyHints()} ${this.open && inCategory}
    </footer>`
  }

  private renderNotes(notes: Note[]) {
    const others = this.categories.filter(({ id }) => id !== this.open?.id)
    const row = (note: Note) =>
      noteRow({
        note,
        selected: this.selection.has(note.id),
        alsoIn: others.filter(({ id }) => note.categoryIds.includes(id)),
        toggle: (event) => this.toggle(notes, note.id, event),
        drag: (event) => this.startDrag(note.id, event),
      })
    return html`<ul @keydown=${stepThroughNotes}>
      ${repeat(notes, ({ id }) => id, row)}
    </ul>`
  }

  private renderCategories() {
    if (this.categories.length === 0) return noCategories(() => this.change({ kind: 'starter' }))
    return categoryList({
      categories: this.categories,
      open: this.open,
      keeping: this.keeping,
      hasSelection: this.selectedIds.length > 0,
      file: (target) => this.file(target),
    })
  }
}
