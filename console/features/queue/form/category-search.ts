import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import type { Category } from '../../../../server/contract/taxonomy.js'
import { isComposing } from '../../../platform/shortcuts.js'
import { icons } from '../../../ui/icons.js'
import { sharedStyles } from '../../../ui/styles.js'
import { formStrings } from './strings.js'

/** A category, or the name of one to make. */
export interface Found {
  id?: string
  name: string
}

function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase()
}

function search(categories: Category[], name: string): Found[] {
  const wanted = folded(name)
  const words = wanted.split(/\s+/)
  const matches = categories.filter((other) =>
    words.every((word) => folded(other.name).includes(word)),
  )
  const exact = matches.find((other) => folded(other.name) === wanted)
  if (exact) return [exact, ...matches.filter((other) => other !== exact)]
  return name === '' ? matches : [...matches, { name }]
}

/** Fires `choose` when `found` is to be taken, and `cancel`. */
@customElement('tb-category-search')
export class CategorySearch extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      input {
        width: 100%;
      }
      ul {
        max-height: 204px;
        margin: 4px 0 0;
        padding: 3px;
        border: 1px solid var(--border);
        border-radius: var(--radius);
        background: var(--bg-raised);
        overflow: auto;
      }
      li {
        min-height: 28px;
        padding: 2px 6px;
        border-radius: 4px;
        overflow-wrap: anywhere;
        cursor: pointer;
      }
      li:hover {
        background: var(--bg-hover);
      }
      li[aria-selected='true'] {
        background: var(--accent-soft);
        color: var(--accent);
      }
    `,
  ]

  @property({ attribute: false }) categories: Category[] = []
  @state() private name = ''
  /** Not an index, so that a category that arrives meanwhile does not take its place. */
  @state() private active?: Found
  @query('input') private box!: HTMLInputElement
  @query('[aria-selected=true]') private activeOption!: HTMLElement | null

  get found(): Found | undefined {
    return this.options()[this.activeIndex()]
  }

  override firstUpdated() {
    this.focus()
  }

  override updated() {
    this.activeOption?.scrollIntoView({ block: 'nearest' })
  }

  override focus() {
    this.box.focus()
  }

  private options(): Found[] {
    return search(this.categories, this.name)
  }

  private activeIndex(): number {
    const { active } = this
    if (!active) return -1
    return Math.max(
      0,
      this.options().findIndex(({ id }) => id === active.id),
    )
  }

  private onInput() {
    this.name = this.box.value.trim()
    this.active = this.name === '' ? undefined : this.options()[0]
  }

  private choose(option: Found | undefined) {
    this.active = option
    this.dispatchEvent(new Event('choose'))
  }

  private onKeyDown(event: KeyboardEvent) {
    if (isComposing(event) || event.ctrlKey || event.metaKey) return
    const options = this.options()
    const index = this.activeIndex()
    if (event.key === 'ArrowDown') this.active = options[(index + 1) % options.length]
    else if (event.key === 'ArrowUp') this.active = options.at(Math.max(index, 0) - 1)
    else if (event.key === 'Enter') this.choose(this.found)
    // With a name typed, Escape only moves the focus away, as it does in the note.
    else if (event.key === 'Escape' && !this.name) this.dispatchEvent(new Event('cancel'))
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  private option(option: Found, index: number, activeIndex: number) {
    return html`<li
      id="option-${index}"
      class="row"
      role="option"
      aria-selected=${index === activeIndex}
      @click=${() => this.choose(option)}
    >
      ${option.id ? option.name : html`${icons.plus}${formStrings.makeCategory(option.name)}`}
    </li>`
  }

  override render() {
    const options = this.options()
    const activeIndex = this.activeIndex()
    return html`<input
        role="combobox"
        maxlength="120"
        autocomplete="off"
        aria-autocomplete="list"
        aria-controls="options"
        aria-expanded=${options.length > 0}
        aria-activedescendant=${activeIndex < 0 ? nothing : `option-${activeIndex}`}
        aria-label=${formStrings.findCategory}
        placeholder=${formStrings.findCategory}
        @input=${() => this.onInput()}
        @keydown=${(event: KeyboardEvent) => this.onKeyDown(event)}
      />
      <ul
        id="options"
        role="listbox"
        aria-label=${formStrings.matches}
        ?hidden=${options.length === 0}
      >
        ${options.map((option, index) => this.option(option, index, activeIndex))}
      </ul>`
  }
}
