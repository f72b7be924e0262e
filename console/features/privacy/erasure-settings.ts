import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { ErasureReply } from '../../../server/contract/privacy.js'
import { api } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'
import { toast } from '../../ui/toast.js'
import { createPrompt } from '../access/prompt.js'
import { section, sectionStyles } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'

const strings = defineStrings({
  en: {
    title: 'Erase an end user',
    text: 'Deletes their conversations and all that was made from them, labels and cases included.',
    userId: 'User id, as your app sends it',
    preview: 'Preview erasure',
    heading: (userId: string) => `Erase ${userId}?`,
    nothing: 'Nothing is stored under this id. Check its spelling and case.',
    warning: 'This cannot be undone, and traces sent with this id from now on are dropped.',
    erase: 'Erase for good',
    erased: 'The user was erased',
    unknown: (userId: string) => `No user has the id ${userId}`,
    block: 'Block this id anyway',
    blocked: 'Nothing was found to erase. Traces sent with this id are now dropped',
  },
  zh: {
    title: '清除终端用户',
    text: '删除该用户的对话及由此产生的全部数据，包括标注和用例。',
    userId: '用户 ID（与应用发送的一致）',
    preview: '预览清除',
    heading: (userId) => `清除 ${userId}？`,
    nothing: '此 ID 下没有任何数据，请检查拼写和大小写。',
    warning: '此操作无法撤销，此后带有该 ID 的追踪都会被丢弃。',
    erase: '永久清除',
    erased: '已清除该用户',
    unknown: (userId) => `没有 ID 为 ${userId} 的用户`,
    block: '仍然屏蔽此 ID',
    blocked: '没有可清除的数据。此后带有该 ID 的追踪都会被丢弃',
  },
})

const rowNames = defineStrings<Record<string, string>>({
  en: {
    traces: 'Traces',
    messages: 'Messages',
    spanBatches: 'Span batches',
    events: 'Events',
    scores: 'Scores',
    signals: 'Signals',
    items: 'Items',
    assignments: 'Assignments',
    labels: 'Labels, with their revisions',
    cases: 'Cases',
  },
  zh: {
    traces: '追踪',
    messages: '消息',
    spanBatches: 'Span 批次',
    events: '事件',
    scores: '评分',
    signals: '信号',
    items: '条目',
    assignments: '分配',
    labels: '标注及其修订',
    cases: '用例',
  },
})

function countsView({ counts }: ErasureReply) {
  const rows = Object.entries(counts).filter(([, count]) => count > 0)
  if (rows.length === 0) return html`<p class="none">${strings.nothing}</p>`
  const row = ([name, count]: [string, number]) =>
    html`<tr>
      <td>${rowNames[name] ?? name}</td>
      <td>${formatNumber(count)}</td>
    </tr>`
  return html`<div class="table">
    <table>
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </div>`
}

@customElement('tb-erasure-settings')
export class ErasureSection extends LitElement {
  static override styles = sectionStyles

  private prompt = createPrompt(this)
  private form = createSubmission(this, async (fields, form) => {
    const userId = textOf(fields, 'userId')
    const preview = await api.post<ErasureReply>('/api/v1/erasures/preview', { userId })
    this.prompt.ask({
      heading: preview.found ? strings.heading(userId) : strings.unknown(userId),
      action: preview.found ? strings.erase : strings.block,
      danger: true,
      content: () =>
        html`${countsView(preview)}
          <p>${strings.warning}</p>`,
      async send() {
        const { found } = await api.post<ErasureReply>('/api/v1/erasures', {
          userId,
          confirm: true,
        })
        form.reset()
        toast(found ? strings.erased : strings.blocked)
      },
    })
  })

  override render() {
    const form = html`<form class="row" @submit=${this.form.submit}>
        <label class="field spacer"
          >${strings.userId}
          <input name="userId" autocomplete="off" required maxlength="256" />
        </label>
        ${this.form.button(strings.preview, '')}
      </form>
      ${this.form.notice()}`
    return [section(strings.title, strings.text, form), this.prompt.render()]
  }
}
