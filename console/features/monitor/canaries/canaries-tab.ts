import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { Canary, CanaryRunPage, CanaryStatus } from '../../../../server/contract/canaries.js'
import { api } from '../../../platform/api.js'
import { formatDateTime } from '../../../platform/format.js'
import { onChanged } from '../../../platform/realtime.js'
import { hasRole } from '../../../platform/session.js'
import { subscribe } from '../../../platform/subscribe.js'
import '../../../ui/dialog.js'
import { icons } from '../../../ui/icons.js'
import { PagedList } from '../../../ui/paged-list.js'
import { emptyState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import { createPrompt } from '../../access/prompt.js'
import { createSubmission } from '../../access/submission.js'
import { liveData } from '../../queue/lead/live-data.js'
import { CANARY } from './canary-form.js'
import { historyTable } from './history-table.js'
import { strings } from './strings.js'

@customElement('tb-monitor-canaries')
export class CanariesTab extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        max-width: 920px;
      }
      h2,
      .plan,
      .result {
        overflow-wrap: anywhere;
      }
      .history {
        overflow-x: auto;
      }
      .short {
        white-space: nowrap;
      }
      .result {
        width: 100%;
        min-width: 180px;
      }
    `,
  ]

  @state() private editing = false

  private prompt = createPrompt(this)
  private status = liveData(this, () => api.get<CanaryStatus>(CANARY))
  private runs = new PagedList(this, (cursor) =>
    api.get<CanaryRunPage>(`${CANARY}/runs`, { cursor }),
  )
  private starting = createSubmission(this, () => api.post(`${CANARY}/run`).then(this.reload))

  constructor() {
    super()
    subscribe(this, () => onChanged('runs', () => void this.reload()))
  }

  override connectedCallback() {
    super.connectedCallback()
    void this.runs.restart()
  }

  private reload = () => Promise.all([this.status.reload(), this.runs.reload()])
  private edit = () => (this.editing = true)
  private finishEditing = () => {
    this.editing = false
    void this.reload()
  }
  private confirmRemoval = () =>
    this.prompt.confirm(strings.removeHeading, strings.removeText, strings.remove, () =>
      api.delete(CANARY).then(this.reload),
    )

  private none() {
    const action = hasRole('admin')
      ? html`<button class="primary" @click=${this.edit}>${strings.setUp}</button>`
      : html`<p class="hint">${strings.askAdmin}</p>`
    return emptyState({ icon: icons.repeat, title: strings.empty, text: strings.emptyText, action })
  }

  private summary({ dataset, version, cases, host, everyHours, running, nextRunAt }: Canary) {
    const actions = html`<div class="row">
      <button type="button" class="ghost" @click=${this.confirmRemoval}>${strings.remove}</button>
      <button type="button" @click=${this.edit}>${strings.edit}</button>
      <button class="primary" ?disabled=${running}>${strings.runNow}</button>
    </div>`
    const idle = nextRunAt
      ? html`<span class="muted small">${strings.next(formatDateTime(nextRunAt))}</span>`
      : html`<span class="chip warning">${strings.paused}</span>`
    return html`<form class="card stack" @submit=${this.starting.submit}>
        <div class="row wrap">
          <div class="spacer">
            <h2>${strings.title(dataset, version)}</h2>
            <p class="plan muted">${strings.plan(cases, host, strings.every(everyHours))}</p>
            <p role="status">
              ${running ? html`<span class="chip accent">${strings.running}</span>` : idle}
            </p>
          </div>
          ${hasRole('admin') ? actions : nothing}
        </div>
        ${this.starting.notice()}
      </form>
      <h2>${strings.history}</h2>
      ${this.runs.render(historyTable, () =>
        emptyState({ icon: icons.clock, title: strings.noRuns, text: strings.noRunsText }),
      )}`
  }

  private content({ canary }: CanaryStatus) {
    const form = html`<tb-canary-form
      .canary=${canary}
      @done=${this.finishEditing}
    ></tb-canary-form>`
    return html`<div class="stack">${canary ? this.summary(canary) : this.none()}</div>
      <tb-dialog
        heading=${strings.setUp}
        .open=${this.editing}
        @close=${() => (this.editing = false)}
        >${this.editing ? form : nothing}</tb-dialog
      >`
  }

  override render() {
    return html`${this.status.render((status) => this.content(status))} ${this.prompt.render()}`
  }
}
