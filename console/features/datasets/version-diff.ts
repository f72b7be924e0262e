import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type {
  DatasetDiff,
  DatasetVersion,
  FieldChange,
} from '../../../server/contract/dataset-versions.js'
import { api } from '../../platform/api.js'
import { select } from '../../ui/select.js'
import { errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { datasetPath } from './addresses.js'
import { strings } from './strings.js'
import { panelStyles } from './styles.js'
import { versionStrings } from './version-strings.js'
import { versionOptions } from './versions.js'

const TONES = { added: 'success', removed: 'danger', changed: 'warning' }

function renderValue(value: string | null) {
  if (value === null) return html`<span class="muted">${versionStrings.noValue}</span>`
  return html`<div class="value" .textContent=${value}></div>`
}

function renderValues(values: FieldChange[]) {
  return html`<table>
    <thead>
      <tr>
        <th>${versionStrings.field}</th>
        <th>${versionStrings.before}</th>
        <th>${versionStrings.after}</th>
      </tr>
    </thead>
    <tbody>
      ${values.map(
        ({ field, before, after }) =>
          html`<tr>
            <td><code>${field}</code></td>
            <td>${renderValue(before)}</td>
            <td>${renderValue(after)}</td>
          </tr>`,
      )}
    </tbody>
  </table>`
}

/** Starts with what has changed in the working set since the latest version. */
@customElement('tb-version-diff')
export class VersionDiff extends LitElement {
  static override styles = [
    sharedStyles,
    panelStyles,
    css`
      table {
        table-layout: fixed;
      }
      th:first-child {
        width: 120px;
      }
      td {
        vertical-align: top;
      }
      .value {
        max-height: 240px;
        overflow: auto;
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
    `,
  ]

  @property() name = ''
  @property({ attribute: false }) versions: DatasetVersion[] = []
  @state() private chosenFrom?: string
  @state() private to = ''

  private readonly diff = new Task(this, {
    args: () => [this.from, this.to, this.versions] as const,
    task: ([from, to], { signal }) =>
      api.get<DatasetDiff>(`${datasetPath(this.name)}/diff`, { from, to }, { signal }),
  })

  private get from() {
    return this.chosenFrom ?? String(this.versions[0]?.number)
  }

  private renderDiff({ cases, ...counts }: DatasetDiff) {
    const total = counts.added + counts.removed + counts.changed
    return html`<p class="line row muted" role="status">
        ${total === 0 ? versionStrings.same : versionStrings.counts(counts)}
      </p>
      ${cases.map(
        ({ change, question, fields, values }) =>
          html`<div class="line row">
              <span class="chip ${TONES[change]}">${versionStrings.changes[change]}</span>
              <span class="spacer truncate">${question || strings.noQuestion}</span>
              <code class="muted truncate">${fields.join(', ')}</code>
            </div>
            ${values ? renderValues(values) : nothing}`,
      )}
      ${total > cases.length ? html`<p class="line row muted">${versionStrings.firstOnly(cases.length)}</p>` : nothing}`
  }

  override render() {
    const options = versionOptions(this.versions)
    return html`<section class="card group">
      <header class="row">
        <h3 class="spacer">${versionStrings.compare}</h3>
        ${select({ label: versionStrings.from, options, value: this.from, onChange: (from) => (this.chosenFrom = from) })}
        <span class="muted" aria-hidden="true">→</span>
        ${select({ label: versionStrings.to, options: [['', versionStrings.workingSet], ...options], value: this.to, onChange: (to) => (this.to = to) })}
      </header>
      ${this.diff.render({
        pending: loadingState,
        complete: (diff) => this.renderDiff(diff),
        error: (error) => errorState(error, () => this.diff.run()),
      })}
    </section>`
  }
}
