import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import { repeat } from 'lit/directives/repeat.js'
import type { RetiredCategories } from '../../../server/contract/retired-categories.js'
import type { Category, CategoryList } from '../../../server/contract/taxonomy.js'
import { api, messageOf } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import type { Shortcut } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { icons } from '../../ui/icons.js'
import { sharedStyles } from '../../ui/styles.js'
import type { Draft } from './draft.js'
import './form/category-search.js'
import type { CategorySearch, Found } from './form/category-search.js'
import { likelyCategories } from './form/likely-categories.js'
import { makeCategory } from './form/make-category.js'
import { numberKeysFor } from './form/number-keys.js'
import { formStrings } from './form/strings.js'
import { keyHint } from './key-hint.js'
import { strings } from './strings.js'
import { isRefusal } from './work.js'

type Option = Pick<Category, 'id' | 'name' | 'definition'> & { key?: string }

/** Fires `pick` with a change to the draft, and `searched` when the annotator closes the search. */
@customElement('tb-category-picker')
export class CategoryPicker extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      legend {
        margin-bottom: 4px;
        font-weight: 500;
      }
      label,
      .new {
        width: calc(100% + 12px);
        min-height: 28px;
        margin-inline: -6px;
        padding: 2px 6px;
        border: 0;
        border-radius: var(--radius);
        gap: 8px;
        cursor: pointer;
      }
      label:hover {
        background: var(--bg-hover);
      }
      label:has(:checked) {
        color: var(--accent);
      }
      fieldset:has(tb-category-search:focus-within) kbd {
        visibility: hidden;
      }
      kbd::before {
        content: var(--modifier);
      }
      .name {
        flex: 1;
        text-align: start;
        overflow-wrap: anywhere;
      }
      .suggested {
        padding-inline: 6px;
        border-radius: var(--radius);
        background: var(--accent-soft);
        color: var(--accent);
      }
      .new {
        font-weight: 400;
      }
      tb-category-search,
      .notice {
        margin-top: 4px;
      }
    `,
  ]

  @property() traceId = ''
  @property() note = ''
  @property({ attribute: false }) chosen: string[] = []
  /** Names that are chosen, and become categories when the label is sent. */
  @property({ attribute: false }) unmade: string[] = []
  @property({ attribute: false }) filed: string[] = []
  @state() private categories: Category[] = []
  @state() private retired: RetiredCategories['categories'] = []
  @state() private searching = false
  @state() private problem = ''
  @query('tb-category-search') private search!: CategorySearch | null

  /** Those there were at the start. Later ones are listed even when no key is left for them. */
  private initialIds?: Set<string>
  /** Each settles once a category that is being made has been chosen, or was refused. */
  private taking = new Set<Promise<boolean>>()
  private likely = likelyCategories(this, () => this)

  constructor() {
    super()
    subscribe(this, () => {
      void this.load()
      return onChanged('categories', () => void this.load())
    })
  }

  override willUpdate(changed: PropertyValues<this>) {
    if (changed.has('traceId')) this.searching = false
  }

  get shortcuts(): Shortcut[] {
    const numbered = this.listed().flatMap(({ id, key }) =>
      key ? [{ key, run: () => this.toggle(id) }] : [],
    )
    return [...numbered, { key: 'a', run: () => this.startSearch() }]
  }

  private async load() {
    try {
      const [active, retired] = await Promise.all([
        api.get<CategoryList>('/api/v1/categories'),
        api.get<RetiredCategories>('/api/v1/taxonomy/retired'),
      ])
      this.categories = active.categories
      this.retired = retired.categories
      this.initialIds ??= new Set(this.categories.map(({ id }) => id))
      this.problem = ''
    } catch (error) {
      this.problem = messageOf(error)
    }
  }

  private toggle(id: string) {
    const others = this.chosen.filter((other) => other !== id)
    this.pick({ categoryIds: this.chosen.includes(id) ? others : [...others, id] })
  }

  private pick(detail: Partial<Draft>) {
    this.dispatchEvent(new CustomEvent('pick', { detail }))
  }

  private unmadeBut(name: string): string[] {
    return this.unmade.filter((other) => other !== name)
  }

  private startSearch() {
    this.searching = true
    this.search?.focus()
  }

  private stopSearch() {
    this.searching = false
    this.problem = ''
    this.dispatchEvent(new Event('searched'))
  }

  private async make(name: string): Promise<string> {
    const made = await makeCategory(name)
    if (!this.categories.some(({ id }) => id === made.id))
      this.categories = [...this.categories, made]
    return made.id
  }

  /** A new name is in the draft at once, so that neither a reload nor a lost network loses it. */
  private async take({ id: known, name }: Found): Promise<boolean> {
    const { traceId } = this
    if (!known) this.pick({ newCategories: [...this.unmadeBut(name), name] })
    try {
      const id = known ?? (await this.make(name))
      const categoryIds = [...new Set([...this.chosen, id])]
      if (traceId === this.traceId) this.pick({ categoryIds, newCategories: this.unmadeBut(name) })
      return true
    } catch (error) {
      if (!isRefusal(error)) return true
      if (traceId === this.traceId) this.pick({ newCategories: this.unmadeBut(name) })
      this.problem = formStrings.notMade(name, messageOf(error))
      return false
    }
  }

  /** Also called before a save, so that a name that was typed is not left behind. */
  async finishSearch(): Promise<boolean> {
    const found = this.searching && this.search?.found
    // The search closes at once, so that what is typed next does not wait for the server.
    if (this.searching) this.stopSearch()
    if (found) {
      const taking = this.take(found).finally(() => this.taking.delete(taking))
      this.taking.add(taking)
    }
    return (await Promise.all(this.taking)).every(Boolean)
  }

  /** Those with a key in its order, then the chosen, new and suggested. The search finds the rest. */
  private listed(): Option[] {
    const keys = numberKeysFor(this.categories)
    const numbered = keys.flatMap((id, index) => {
      const category = this.categories.find((other) => other.id === id)
      return category ? [{ ...category, key: String(index + 1) }] : []
    })
    const wanted = [...this.chosen, ...this.likely()]
    const others = this.categories.filter(
      ({ id }) => !keys.includes(id) && (wanted.includes(id) || !this.initialIds?.has(id)),
    )
    return [...numbered, ...others]
  }

  /** A lead may merge, archive or delete a category that a draft holds. It stays until unticked. */
  private gone(): Option[] {
    if (!this.initialIds) return []
    return this.chosen
      .filter((id) => !this.categories.some((category) => category.id === id))
      .map((id) => ({ id, name: this.nameOfGone(id), definition: '' }))
  }

  private nameOfGone(id: string): string {
    const retired = this.retired.find((category) => category.id === id)
    if (!retired) return strings.deletedCategory
    const { name, survivor } = retired
    return survivor ? formStrings.merged(name, survivor) : formStrings.archived(name)
  }

  private option({ id, name, definition, key }: Option) {
    return html`<label class="row" title=${definition || nothing}>
      <input
        type="checkbox"
        .checked=${live(this.chosen.includes(id))}
        @change=${() => this.toggle(id)}
      />
      <span class="name">${name}</span>
      ${this.likely().includes(id) ? html`<span class="suggested small">${formStrings.suggested}</span>` : nothing}
      ${key ? keyHint(key) : nothing}
    </label>`
  }

  private unmadeOption(name: string) {
    const untick = () => this.pick({ newCategories: this.unmadeBut(name) })
    return html`<label class="row">
      <input type="checkbox" .checked=${live(true)} @change=${untick} />
      <span class="name">${name}</span>
      <span class="muted small">${formStrings.madeOnSaving}</span>
    </label>`
  }

  private searchBox(unlisted: number) {
    if (this.searching) {
      return html`<tb-category-search
        .categories=${this.categories}
        @choose=${() => this.finishSearch()}
        @cancel=${() => this.stopSearch()}
      ></tb-category-search>`
    }
    const text = unlisted > 0 ? formStrings.moreCategories(unlisted) : strings.newCategory
    return html`<button class="new ghost" @click=${() => this.startSearch()}>
      ${unlisted > 0 ? icons.search : icons.plus}<span class="name">${text}</span>${keyHint('A')}
    </button>`
  }

  override render() {
    const listed = this.listed()
    const filed = this.categories
      .filter(({ id }) => this.filed.includes(id))
      .map(({ name }) => name)
    return html`<fieldset>
      <legend>${strings.categories}</legend>
      ${repeat(
        [...listed, ...this.gone()],
        ({ id }) => id,
        (option) => this.option(option),
      )}
      ${this.unmade.map((name) => this.unmadeOption(name))}
      ${this.searchBox(this.categories.length - listed.length)}
      ${filed.length > 0 ? html`<p class="muted small">${formStrings.filed(filed.join(', '))}</p>` : nothing}
      ${this.problem && html`<p class="notice danger" role="alert">${this.problem}</p>`}
    </fieldset>`
  }
}
