import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { ImportBatch, ImportReply } from '../../../server/contract/import.js'
import {
  FileError,
  importFile,
  type Column,
  type ColumnChoices,
  type ImportResult,
  type Meaning,
} from '../../../server/features/traces/import/file/index.js'
import { api, ApiError, messageOf } from '../../platform/api.js'
import { formatShare } from '../../platform/format.js'
import '../../ui/dialog.js'
import { select } from '../../ui/select.js'
import { sharedStyles } from '../../ui/styles.js'
import './import-list.js'
import { columnsView, faultsView, previewView, warningsView } from './import-preview.js'
import { resultView } from './import-result.js'
import { strings } from './import-strings.js'
import { importStyles } from './import-styles.js'

const ENCODINGS = ['UTF-8', 'GBK', 'Big5', 'UTF-16LE', 'UTF-16BE', 'Shift_JIS', 'Windows-1252']
const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone
const ZONES = [...new Set([LOCAL_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')])]
const MOST_TRIES = 30
const BUSY_PAUSE_MS = 2000

interface Choices extends Pick<ImportBatch, 'dateOrder' | 'timeZone'> {
  encoding: string
  columns: ColumnChoices
}

async function sendWhenFree(batch: ImportBatch, signal: AbortSignal): Promise<ImportReply> {
  for (let tries = 1; ; tries += 1) {
    try {
      return await api.post<ImportReply>('/api/v1/imports', batch, { signal })
    } catch (error) {
      const isBusy = error instanceof ApiError && [429, 503].includes(error.status)
      if (!isBusy || tries === MOST_TRIES) throw error
      await new Promise((resolve) => setTimeout(resolve, BUSY_PAUSE_MS))
    }
  }
}

/** Previews a file and imports it. Fires `imported` once traces may have been stored. */
@customElement('tb-import')
export class ImportDialog extends LitElement {
  static override styles = [sharedStyles, importStyles]

  @state() private isOpen = false
  @state() private file?: File
  @state() private choices: Choices = { encoding: 'UTF-8', timeZone: LOCAL_ZONE, columns: {} }
  @state() private phase: 'idle' | 'previewing' | 'importing' | 'done' = 'idle'
  @state() private result?: ImportResult
  @state() private columns: Column[] = []
  @state() private error = ''
  @state() private share = 0
  private running?: AbortController

  open() {
    this.isOpen = true
  }

  /** An import goes on behind a closed dialog, which shows its outcome when opened again. */
  private closed() {
    this.isOpen = false
    this.clearOutcome()
  }

  private removed() {
    this.clearOutcome()
    this.dispatchEvent(new Event('imported'))
  }

  private clearOutcome() {
    if (this.phase !== 'done') return
    this.phase = 'idle'
    this.file = this.result = undefined
  }

  private pick(input: HTMLInputElement) {
    this.file = input.files?.[0] ?? this.file
    this.result = undefined
    // The same file can then be chosen again after an edit.
    input.value = ''
    this.columns = []
    this.choose({ encoding: 'UTF-8', dateOrder: undefined, columns: {} })
  }

  private choose(change: Partial<Choices>) {
    this.choices = { ...this.choices, ...change }
    void this.read({ preview: true })
  }

  /** A meaning that only one column can have is taken from the column that had it. */
  private mapColumn(header: string, meaning: Meaning | null) {
    const isShared = meaning === 'segment' || meaning === 'score' || meaning === 'outcome'
    const others = Object.entries(this.choices.columns).map(
      ([name, chosen]) => [name, chosen === meaning && !isShared ? null : chosen] as const,
    )
    this.choose({ columns: { ...Object.fromEntries(others), [header]: meaning } })
  }

  private async read({ preview }: { preview: boolean }) {
    if (!this.file) return
    this.running?.abort()
    const running = (this.running = new AbortController())
    const { signal } = running
    this.phase = preview ? 'previewing' : 'importing'
    this.error = ''
    this.share = 0
    try {
      const result = await importFile(this.file, {
        ...this.choices,
        preview,
        signal,
        send: (batch) => sendWhenFree(batch, signal),
        onProgress: (share) => (this.share = share),
      })
      if (this.running !== running) return
      this.result = result
      this.columns = result.columns
      this.phase = preview ? 'idle' : 'done'
    } catch (error) {
      if (this.running !== running) return
      this.showFailure(error, preview, signal.aborted)
    }
    if (!preview) this.dispatchEvent(new Event('imported'))
  }

  private showFailure(error: unknown, preview: boolean, stopped: boolean) {
    this.phase = 'idle'
    if (error instanceof FileError || preview) {
      this.result = undefined
      if (error instanceof FileError) this.columns = error.columns ?? this.columns
      this.error = error instanceof FileError ? strings.fileError(error) : messageOf(error)
    } else {
      this.error = stopped ? strings.interrupted : `${messageOf(error)} ${strings.interrupted}`
    }
  }

  private optionsView() {
    const { encoding, dateOrder = this.result?.foundDateOrder ?? '', timeZone } = this.choices
    const field = (choice: Parameters<typeof select>[0]) =>
      html`<label class="field">${choice.label}${select(choice)}</label>`
    return html`<div class="options">
      ${field({
        label: strings.encoding,
        options: ENCODINGS.map((name) => [name, name]),
        value: encoding,
        onChange: (name) => this.choose({ encoding: name, columns: {} }),
      })}
      ${field({
        label: strings.dateOrder,
        options: Object.entries(strings.dateOrders),
        value: dateOrder,
        onChange: (order) =>
          this.choose({ dateOrder: order === 'dmy' || order === 'mdy' ? order : undefined }),
      })}
      ${field({
        label: strings.timeZone,
        options: ZONES.map((zone) => [zone, zone]),
        value: timeZone,
        onChange: (zone) => this.choose({ timeZone: zone }),
      })}
    </div>`
  }

  private choosingView() {
    const { file, result, phase } = this
    const canStart = phase === 'idle' && result?.layout
    return html`<label class="file">
        <strong>${file?.name ?? strings.choose}</strong>
        <span class="hint">${strings.formats}</span>
        <input
          type="file"
          autofocus
          @change=${(event: { target: HTMLInputElement }) => this.pick(event.target)}
        />
      </label>
      ${file && this.optionsView()}
      ${this.error ? html`<p class="notice danger" role="alert">${this.error}</p>` : nothing}
      ${file && columnsView(this.columns, (header, meaning) => this.mapColumn(header, meaning))}
      ${result && previewView(result)} ${result && warningsView(result)}
      ${result && faultsView(result, strings.unreadable)}
      <div class="row actions">
        <span class="muted" role="status">${phase === 'previewing' ? strings.reading : ''}</span>
        <button
          class="primary"
          ?disabled=${!canStart}
          @click=${() => this.read({ preview: false })}
        >
          ${strings.start}
        </button>
      </div>`
  }

  private phaseView() {
    if (this.phase === 'importing') {
      return html`<strong>${this.file?.name}</strong>
        <div class="row">
          <progress aria-label=${strings.importing} .value=${this.share}></progress>
          <span class="muted number">${formatShare(this.share)}</span>
          <button @click=${() => this.running?.abort()}>${strings.stop}</button>
        </div>`
    }
    if (this.phase !== 'done' || !this.result) return this.choosingView()
    return html`${resultView(this.result)}
      <div class="row actions">
        <button class="primary" @click=${() => this.closed()}>${strings.done}</button>
      </div>`
  }

  private listView() {
    if (!this.isOpen || (this.file && this.phase !== 'done')) return nothing
    return html`<tb-import-list @removed=${() => this.removed()}></tb-import-list>`
  }

  override render() {
    return html`<tb-dialog
      heading=${strings.heading}
      .open=${this.isOpen}
      @close=${() => this.closed()}
    >
      <div class="steps">${this.phaseView()}${this.listView()}</div>
    </tb-dialog>`
  }
}
