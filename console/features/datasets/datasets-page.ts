import { html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { Dataset, DatasetList } from '../../../server/contract/datasets.js'
import { api, ApiError, messageOf, withQuery } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { onChanged } from '../../platform/realtime.js'
import { getFilter, navigate, onNavigate, setFilters } from '../../platform/router.js'
import { subscribe } from '../../platform/subscribe.js'
import '../../ui/dialog.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { emptyState } from '../../ui/states.js'
import { commonStrings } from '../../ui/strings.js'
import { sharedStyles } from '../../ui/styles.js'
import { tabStyles } from '../../ui/tabs.js'
import { toastError } from '../../ui/toast.js'
import { datasetPath } from './addresses.js'
import { datasetTabs } from './dataset-tabs.js'
import './export-form.js'
import { holdStrings } from './hold-strings.js'
import { strings } from './strings.js'
import { pageStyles } from './styles.js'

/** A dialog holds the name that it was opened for, whatever happens to the list behind it. */
type Dialog = { kind: 'newDataset' } | { kind: 'export' | 'deleteDataset'; name: string }

function addressOf(name: string): string {
  return withQuery('/datasets', { dataset: name })
}

@customElement('tb-datasets')
export class DatasetsPage extends LitElement {
  static override styles = [sharedStyles, tabStyles, pageStyles]

  @state() private dialog?: Dialog
  @state() private fault = ''
  @query('input') private nameInput!: HTMLInputElement

  private readonly datasets = new PagedList(this, async () => {
    const { datasets } = await api.get<DatasetList>('/api/v1/datasets')
    return { items: datasets }
  })

  constructor() {
    super()
    subscribe(this, () => onChanged('datasets', () => void this.datasets.reload()))
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  override firstUpdated() {
    void this.datasets.reload()
  }

  private show(dialog?: Dialog) {
    this.dialog = dialog
    this.fault = ''
  }

  private async create(event: Event) {
    event.preventDefault()
    try {
      const { name } = await api.post<Dataset>('/api/v1/datasets', { name: this.nameInput.value })
      await this.datasets.reload()
      navigate(addressOf(name))
      this.show(undefined)
    } catch (error) {
      const taken = error instanceof ApiError && error.code === 'dataset_exists'
      this.fault = taken ? strings.nameTaken : messageOf(error)
    }
  }

  private async deleteDataset(name: string) {
    this.show(undefined)
    try {
      await api.delete(datasetPath(name))
      setFilters({ dataset: null, tab: null })
    } catch (error) {
      const inUse = error instanceof ApiError && error.code === 'dataset_in_use'
      toastError(inUse ? new Error(strings.inUse) : error)
    }
    await this.datasets.reload()
  }

  override render() {
    const { dialog } = this
    const createButton = (style: string) =>
      html`<button
        ?hidden=${!hasRole('lead')}
        class=${style}
        @click=${() => this.show({ kind: 'newDataset' })}
      >
        ${icons.plus}${strings.newDataset}
      </button>`
    const empty = () =>
      emptyState({
        icon: icons.database,
        title: strings.noDatasets,
        text: strings.noDatasetsText,
        action: createButton('primary'),
      })

    return html`<header class="page-header">
        <h1>${strings.title}</h1>
        <span class="muted truncate spacer">${strings.intro}</span>
        ${this.datasets.items?.length ? createButton('') : nothing}
      </header>
      ${this.datasets.render((datasets) => this.renderPanes(datasets), empty)}
      <tb-dialog
        heading=${dialog ? strings[dialog.kind] : ''}
        .open=${dialog !== undefined}
        @close=${() => this.show(undefined)}
      >
        ${dialog && this.renderDialog(dialog)}
      </tb-dialog>`
  }

  private renderPanes(datasets: Dataset[]) {
    const open = datasets.find(({ name }) => name === getFilter('dataset')) ?? datasets[0]
    const link = (dataset: Dataset) =>
      html`<a class="row" href=${addressOf(dataset.name)} aria-current=${dataset === open}>
        <span class="truncate spacer">${dataset.name}</span>
        <span class="muted small number">${formatNumber(dataset.caseCount)}</span>
      </a>`
    return html`<div class="panes">
      <nav aria-label=${strings.title}>${datasets.map(link)}</nav>
      ${open && keyed(open.name, this.renderDataset(open))}
    </div>`
  }

  private renderDataset(dataset: Dataset) {
    const { name, caseCount, onHold } = dataset
    return html`<section aria-labelledby="name" @changed=${() => this.datasets.reload()}>
      <div class="page-header">
        <h2 id="name" class="truncate">${name}</h2>
        <span class="chip">${strings.caseCount(caseCount)}</span>
        <a
          class="chip warning"
          ?hidden=${onHold === 0}
          href=${withQuery('/datasets', { dataset: name, tab: 'onHold' })}
          >${holdStrings.count(onHold)}</a
        >
        <span class="spacer"></span>
        <button
          ?hidden=${!hasRole('lead')}
          class="ghost icon-only"
          aria-label=${strings.deleteDataset}
          title=${strings.deleteDataset}
          @click=${() => this.show({ kind: 'deleteDataset', name })}
        >
          ${icons.trash}
        </button>
        <button
          ?hidden=${!hasRole('lead')}
          class="primary"
          @click=${() => this.show({ kind: 'export', name })}
        >
          ${icons.download}${strings.export}
        </button>
      </div>
      ${datasetTabs(dataset)}
    </section>`
  }

  private renderDialog(dialog: Dialog) {
    if (dialog.kind === 'newDataset') return this.renderNameForm()
    if (dialog.kind === 'export') return html`<tb-export-form name=${dialog.name}></tb-export-form>`
    return html`<div class="stack">
      <p>${strings.deleteWarning(dialog.name)}</p>
      <div class="row">
        <span class="spacer"></span>
        <button autofocus @click=${() => this.show(undefined)}>${commonStrings.cancel}</button>
        <button class="danger" @click=${() => this.deleteDataset(dialog.name)}>
          ${strings.deleteDataset}
        </button>
      </div>
    </div>`
  }

  private renderNameForm() {
    return html`<form class="stack" @submit=${(event: Event) => this.create(event)}>
      <label class="field">
        ${strings.name}<input autofocus required maxlength="120" pattern=".*\\S.*" />
      </label>
      ${this.fault && html`<p class="notice danger" role="alert">${this.fault}</p>`}
      <div class="row">
        <span class="spacer"></span>
        <button class="primary">${strings.create}</button>
      </div>
    </form>`
  }
}
