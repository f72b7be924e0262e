import { Task } from '@lit/task'
import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { OutboxStatus } from '../../../server/contract/outbox.js'
import { api } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { pollWhileShown } from '../../platform/poll.js'
import { errorState, loadingState } from '../../ui/states.js'
import { section, sectionStyles } from '../access/section.js'
import { createSubmission } from '../access/submission.js'
import { outbox as strings } from './strings.js'

const REFRESH_MS = 3000
const MOST_COUNTED = 10_000

const countOf = (count: number) => formatNumber(count) + (count >= MOST_COUNTED ? '+' : '')

function troubleRow({ failed, error, attempts }: OutboxStatus['troubles'][number]) {
  return html`<tr>
    <td><span class="chip">${failed ? strings.failed : strings.retrying}</span></td>
    <td>${error}</td>
    <td class="muted">${strings.attempts(attempts)}</td>
  </tr>`
}

@customElement('tb-outbox-status')
export class OutboxSection extends LitElement {
  static override styles = sectionStyles

  private status = new Task(this, {
    args: () => [],
    task: () => api.get<OutboxStatus>('/api/v1/outbox?destination=langfuse'),
  })
  private retry = createSubmission(this, async () => {
    await api.post('/api/v1/outbox/retry?destination=langfuse')
    await this.status.run()
  })

  constructor() {
    super()
    pollWhileShown(this, REFRESH_MS, () => this.status.run())
  }

  private summary({ waiting, failed, troubles }: OutboxStatus) {
    if (waiting + failed === 0) return html`<p class="none">${strings.empty}</p>`
    const counts = html`<p>${strings.counts(countOf(waiting), countOf(failed))}</p>`
    if (troubles.length === 0) return counts
    return html`${counts}
      <div class="table">
        <table>
          <tbody>
            ${troubles.map(troubleRow)}
          </tbody>
        </table>
      </div>
      ${this.retry.notice()}
      <form @submit=${this.retry.submit}>${this.retry.button(strings.retry, '')}</form>`
  }

  override render() {
    const { value, error } = this.status
    const waiting = error ? errorState(error, () => this.status.run()) : loadingState()
    return section(strings.title, strings.text, value ? this.summary(value) : waiting)
  }
}
