import { Task } from '@lit/task'
import { css, html, LitElement } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { CaseChoices } from '../../../../server/contract/alerts.js'
import type { DatasetList } from '../../../../server/contract/datasets.js'
import { api } from '../../../platform/api.js'
import { PagedList } from '../../../ui/paged-list.js'
import { select } from '../../../ui/select.js'
import { errorState, loadingState } from '../../../ui/states.js'
import { commonStrings } from '../../../ui/strings.js'
import { sharedStyles } from '../../../ui/styles.js'
import { createSubmission, textOf } from '../../access/submission.js'
import { INCIDENTS } from './incidents.js'
import { strings } from './strings.js'

function caseChoice({ id, question, note }: CaseChoices['items'][number]) {
  return html`<label class="row">
    <input type="radio" name="caseId" value=${id} required />
    <span class="truncate"> ${question || id} <span class="muted">${note}</span> </span>
  </label>`
}

/** Fires `done` when the incident is closed, or the member gives up. */
@customElement('tb-close-incident')
export class CloseIncident extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .cases {
        max-height: 240px;
        overflow-y: auto;
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      .cases label {
        padding: 6px 10px;
      }
      .cases label:is(:hover, :has(:checked)) {
        background: var(--bg-hover);
      }
      .kinds {
        gap: 4px 20px;
      }
      input {
        flex: none;
      }
    `,
  ]

  @property({ type: Number }) incident = 0
  @state() private withCase = true
  @state() private chosenDataset = ''

  private datasets = new Task(this, {
    args: () => [],
    task: async () => {
      const { datasets } = await api.get<DatasetList>('/api/v1/datasets')
      const names = datasets.filter(({ caseCount }) => caseCount > 0).map(({ name }) => name)
      if (names[0]) this.showCases(names[0])
      else this.withCase = false
      return names
    },
  })
  private cases = new PagedList(this, (cursor) =>
    api.get<CaseChoices>(`${INCIDENTS}/cases`, { dataset: this.chosenDataset, cursor }),
  )
  private form = createSubmission(this, async (fields) => {
    const name = this.withCase ? 'caseId' : 'reason'
    await api.post(`${INCIDENTS}/${this.incident}/close`, {
      [name]: textOf(fields, name) || undefined,
    })
    this.finish()
  })

  private finish = () => this.dispatchEvent(new Event('done'))

  private showCases(dataset: string) {
    this.chosenDataset = dataset
    void this.cases.restart()
  }

  private kind(withCase: boolean, text: string) {
    return html`<label class="row">
      <input
        type="radio"
        name="kind"
        .checked=${this.withCase === withCase}
        @change=${() => (this.withCase = withCase)}
      />${text}
    </label>`
  }

  private casePicker(names: string[]) {
    const none = () => html`<p class="notice">${strings.noCases}</p>`
    if (names.length === 0) return none()
    return html`<label class="field"
        >${strings.dataset}${select({
          label: strings.dataset,
          options: names.map((name) => [name, name]),
          value: this.chosenDataset,
          onChange: (name) => this.showCases(name),
        })}</label
      >
      <div class="cases" role="radiogroup" aria-label=${strings.case}>
        ${this.cases.render((cases) => html`${cases.map(caseChoice)}`, none)}
      </div>`
  }

  override render() {
    const reason = html`<label class="field"
      >${strings.reason}<textarea name="reason" rows="3" required maxlength="2000"></textarea>
    </label>`
    const picker = this.datasets.render({
      pending: loadingState,
      complete: (names) => this.casePicker(names),
      error: (error) => errorState(error, () => this.datasets.run()),
    })
    return html`<form class="stack" @submit=${this.form.submit}>
      <div class="kinds row wrap">
        ${this.kind(true, strings.withCase)} ${this.kind(false, strings.withReason)}
      </div>
      ${this.withCase ? picker : reason} ${this.form.notice()}
      <div class="row">
        <span class="spacer"></span>
        <button type="button" @click=${this.finish}>${commonStrings.cancel}</button>
        ${this.form.button(strings.close)}
      </div>
    </form>`
  }
}
