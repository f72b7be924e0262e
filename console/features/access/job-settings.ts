import { Task } from '@lit/task'
import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { JobTroubles } from '../../../server/contract/jobs.js'
import { api } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'
import { pollWhileShown } from '../../platform/poll.js'
import { errorState, loadingState } from '../../ui/states.js'
import { section, sectionStyles, table } from './section.js'
import { createSubmission } from './submission.js'

const REFRESH_MS = 5000

const strings = defineStrings({
  en: {
    title: 'Background work',
    text: 'It keeps signals, the queue and charts up to date, in every project.',
    upToDate: 'Everything is up to date.',
    waiting: (count: string) => `Waiting: ${count}`,
    setAside: "This work kept failing, and was set aside. The server's log has the cause.",
    kind: 'Kind',
    entries: 'Entries',
    retry: 'Try again',
  },
  zh: {
    title: '后台任务',
    text: '负责更新所有项目的信号、队列和图表。',
    upToDate: '全部已是最新。',
    waiting: (count) => `等待中：${count}`,
    setAside: '以下任务多次失败，已被搁置。原因见服务器日志。',
    kind: '类型',
    entries: '条数',
    retry: '重试',
  },
})

function kindRow({ kind, entries }: JobTroubles['setAside'][number]) {
  return html`<tr>
    <td><code>${kind}</code></td>
    <td>${formatNumber(entries)}</td>
    <td></td>
  </tr>`
}

@customElement('tb-job-settings')
export class JobSettings extends LitElement {
  static override styles = sectionStyles

  private status = new Task(this, {
    args: () => [],
    task: () => api.get<JobTroubles>('/api/v1/jobs'),
  })
  private retry = createSubmission(this, async () => {
    await api.post('/api/v1/jobs/retry')
    await this.status.run()
  })

  constructor() {
    super()
    pollWhileShown(this, REFRESH_MS, () => this.status.run())
  }

  private summary({ backlog, setAside }: JobTroubles) {
    if (setAside.length === 0) {
      const text = backlog > 0 ? strings.waiting(formatNumber(backlog)) : strings.upToDate
      return html`<p class="none">${text}</p>`
    }
    return html`<p class="notice danger">${strings.setAside}</p>
      ${table([strings.kind, strings.entries], setAside.map(kindRow))} ${this.retry.notice()}
      <form @submit=${this.retry.submit}>${this.retry.button(strings.retry, '')}</form>`
  }

  override render() {
    const { value, error } = this.status
    const waiting = error ? errorState(error, () => this.status.run()) : loadingState()
    return section(strings.title, strings.text, value ? this.summary(value) : waiting)
  }
}
