import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { AddedBatch } from '../../../server/contract/datasets.js'
import type { Category, CategoryList } from '../../../server/contract/taxonomy.js'
import { api } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import { getFilter, onNavigate, setFilters } from '../../platform/router.js'
import { subscribe } from '../../platform/subscribe.js'
import { icons } from '../../ui/icons.js'
import { select } from '../../ui/select.js'
import { sharedStyles } from '../../ui/styles.js'
import { toastError } from '../../ui/toast.js'
import { datasetPath } from './addresses.js'
import { strings } from './strings.js'

const NOTHING_YET = { added: 0, refreshed: 0, unchanged: 0, onHold: 0, removed: 0, missing: 0 }

/** Adds the labels that match the URL's filters to a dataset, then fires `added`. */
@customElement('tb-add-cases')
export class AddCases extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        padding: 10px 20px;
        border-bottom: 1px solid var(--border);
      }
      select {
        max-width: 240px;
      }
      .notice {
        margin-top: 8px;
      }
    `,
  ]

  @property() name = ''
  @state() private categories: Category[] = []
  @state() private adding = false
  @state() private totals?: typeof NOTHING_YET

  constructor() {
    super()
    subscribe(this, () => onChanged('categories', () => void this.readCategories()))
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  override firstUpdated() {
    void this.readCategories()
  }

  private async readCategories() {
    const list = await api.get<CategoryList>('/api/v1/categories').catch(toastError)
    if (list) this.categories = list.categories
  }

  private get verdict() {
    return getFilter('verdict') ?? 'fail'
  }

  private async add() {
    if (this.adding) return
    this.adding = true
    this.totals = undefined
    const path = `${datasetPath(this.name)}/cases/from-labels`
    const verdict = this.verdict === 'any' ? undefined : this.verdict
    const category = getFilter('category')
    try {
      let cursor: string | undefined
      do {
        const batch = await api.post<AddedBatch>(path, { verdict, category, cursor })
        this.count(batch)
        cursor = batch.nextCursor ?? undefined
      } while (cursor)
    } catch (error) {
      toastError(error)
    }
    this.adding = false
    this.dispatchEvent(new Event('added'))
  }

  private count(batch: AddedBatch) {
    const { added, refreshed, unchanged, onHold, removed, missing } = this.totals ?? NOTHING_YET
    this.totals = {
      added: added + batch.added,
      refreshed: refreshed + batch.refreshed,
      unchanged: unchanged + batch.unchanged,
      onHold: onHold + (batch.onHold ?? 0),
      removed: removed + (batch.removed ?? 0),
      missing: missing + batch.missingTraceIds.length,
    }
  }

  override render() {
    const { totals } = this
    const matched = totals && Object.values(totals).some((count) => count > 0)
    return html`<div class="row wrap">
        <span class="muted">${strings.fromLabels}</span>
        ${select({
          label: strings.verdict,
          options: Object.entries(strings.verdicts),
          value: this.verdict,
          onChange: (verdict) => setFilters({ verdict }),
        })}
        ${select({
          label: strings.category,
          options: [
            ['', strings.anyCategory],
            ['none', strings.noCategory],
            ...this.categories.map(({ id, name }): [string, string] => [id, name]),
          ],
          value: getFilter('category') ?? '',
          onChange: (category) => setFilters({ category }),
        })}
        <button aria-disabled=${this.adding} @click=${() => this.add()}>
          ${this.adding ? icons.clock : icons.plus}${strings.addCases}
        </button>
        <span class="muted" role="status">
          ${totals && (matched ? strings.added(totals) : strings.nothingMatches)}
        </span>
        <slot></slot>
      </div>
      ${totals?.removed ? html`<p class="notice">${strings.leftRemoved(totals.removed)}</p>` : nothing}
      ${
        totals?.missing
          ? html`<p class="notice warning" role="alert">${strings.missing(totals.missing)}</p>`
          : nothing
      }`
  }
}
