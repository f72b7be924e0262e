import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { DatasetVersion } from '../../../server/contract/dataset-versions.js'
import type {
  ExportPreview,
  FormatList,
  LabelExportPreview,
} from '../../../server/contract/datasets.js'
import { api, downloadUrl } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { onChanged } from '../../platform/realtime.js'
import { subscribe } from '../../platform/subscribe.js'
import { icons } from '../../ui/icons.js'
import { errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { datasetPath, exportCommand } from './addresses.js'
import { exportStrings } from './export-strings.js'
import { selectField } from './fields.js'
import { strings } from './strings.js'
import { panelStyles } from './styles.js'
import { versionStrings } from './version-strings.js'
import { readVersions, versionOptions } from './versions.js'

const LABEL_FORMATS = ['jsonl', 'csv']

type Reason = keyof typeof exportStrings.reasons

function describeLeftOut(counts: Partial<Record<Reason, number>>): string {
  const parts = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([reason, count]) => `${formatNumber(count)} ${exportStrings.reasons[reason as Reason]}`)
  return parts.length > 0 ? exportStrings.leftOut(parts) : ''
}

@customElement('tb-export-form')
export class ExportForm extends LitElement {
  static override styles = [
    sharedStyles,
    panelStyles,
    css`
      .fields {
        grid-template-columns: 1fr 1fr;
      }
      .command {
        user-select: all;
      }
      .files {
        flex-wrap: wrap;
      }
      .line {
        padding-top: 12px;
      }
    `,
  ]

  @property() name = ''
  @state() private choices = { format: 'jsonl', version: '', split: '', since: '' }
  /** The digest of the cases when the first of a format's files was downloaded. */
  @state() private downloaded?: string

  private readonly offers = new Task(this, {
    args: () => [this.name],
    task: ([name]) =>
      Promise.all([api.get<FormatList>('/api/v1/export-formats'), readVersions(name)]),
  })

  private readonly preview = new Task(this, {
    args: () => [this.name, this.choices] as const,
    task: ([name, choices], { signal }) =>
      api.get<ExportPreview>(`${datasetPath(name)}/export/preview`, choices, { signal }),
  })

  private readonly labels = new Task(this, {
    args: () => [],
    task: () => api.get<LabelExportPreview>('/api/v1/labels/export/preview'),
  })

  constructor() {
    super()
    subscribe(this, () => onChanged('datasets', () => void this.preview.run()))
    subscribe(this, () => onChanged('labels', () => void this.labels.run()))
  }

  private choose(choice: keyof typeof this.choices, value: string) {
    const choices = { ...this.choices, [choice]: value }
    if (choices.version && Number(choices.since) >= Number(choices.version)) choices.since = ''
    this.choices = choices
    this.downloaded = undefined
  }

  private field(label: string, choice: keyof typeof this.choices, options: [string, string][]) {
    const onChange = (value: string) => this.choose(choice, value)
    return selectField({ label, options, value: this.choices[choice], onChange })
  }

  private renderFiles({
    cases,
    withReferences,
    leftOut,
    digest,
    files: [, ...companions],
  }: ExportPreview) {
    const references = withReferences > 0 ? `${exportStrings.references(withReferences)} ` : ''
    const count = `${exportStrings.cases(cases)} ${references}${describeLeftOut(leftOut)}`
    if (cases === 0) return html`<p class="notice warning" role="status">${count}</p>`
    const link = (format: string, label: string, style = '') =>
      html`<a
        class="button ${style}"
        download
        href=${downloadUrl(`${datasetPath(this.name)}/export`, { ...this.choices, format })}
        @click=${() => (this.downloaded = style ? digest : (this.downloaded ?? digest))}
        >${icons.download}${label}</a
      >`
    const { format } = this.choices
    const main = html`<div class="row">
      <p class="spacer" role="status">${count}</p>
      ${link(format, `${strings.download} ${format}`, 'primary')}
    </div>`
    if (companions.length === 0) return main
    const hasChanged = this.downloaded !== undefined && this.downloaded !== digest
    return html`${main}
      <div class="row files">
        <p class="hint">${exportStrings.companions}</p>
        ${companions.map((file) => link(file.format, file.name))}
      </div>
      ${hasChanged ? html`<p class="notice warning" role="alert">${exportStrings.changed}</p>` : nothing}`
  }

  private renderCases({ formats }: FormatList, versions: DatasetVersion[]) {
    const { format, version } = this.choices
    const chosen = formats.find(({ name }) => name === format)
    const drops = chosen?.drops ?? []
    // Standard output has no room for a companion.
    const output = chosen?.companions.length ? 'evals/' : ''
    const earlier = versions.filter(({ number }) => !version || number < Number(version))
    const companions = new Set(formats.flatMap((one) => one.companions))
    return html`<div class="fields">
        ${this.field(
          strings.format,
          'format',
          formats.filter(({ name }) => !companions.has(name)).map(({ name }) => [name, name]),
        )}
        ${this.field(versionStrings.version, 'version', [['', versionStrings.workingSet], ...versionOptions(versions)])}
        ${this.field(strings.split, 'split', [['', strings.allSplits], ...Object.entries(strings.splits)])}
        ${this.field(strings.since, 'since', [['', strings.everything], ...versionOptions(earlier)])}
      </div>
      <p class="notice ${drops.length > 0 ? 'warning' : ''}" role="status">
        ${drops.length > 0 ? strings.drops + drops.join(', ') : strings.carriesAll}
      </p>
      <pre class="command">${exportCommand(this.name, { ...this.choices, output })}</pre>
      <p class="hint">${strings.commandHint}</p>
      ${this.preview.render({
        pending: () => html`<p class="muted">${exportStrings.counting}</p>`,
        complete: (preview) => this.renderFiles(preview),
        error: (error) => errorState(error, () => this.preview.run()),
      })}`
  }

  override render() {
    const labelsLink = (format: string) =>
      html`<a
        class="button"
        download
        aria-label=${strings.downloadLabels(format)}
        href=${downloadUrl('/api/v1/labels/export', { format })}
        >${icons.download}${format}</a
      >`
    const labels = this.labels.value
    return html`<div class="stack">
      ${this.offers.render({
        pending: loadingState,
        complete: ([formats, versions]) => this.renderCases(formats, versions),
        error: (error) => errorState(error, () => this.offers.run()),
      })}
      <div class="line row">
        <div class="spacer">
          <h3>${strings.labels}</h3>
          <p class="hint">
            ${strings.labelsText}
            ${labels && `${exportStrings.labels(labels.labels)} ${describeLeftOut(labels.leftOut)}`}
          </p>
        </div>
        ${labels?.labels === 0 ? nothing : LABEL_FORMATS.map(labelsLink)}
      </div>
    </div>`
  }
}
