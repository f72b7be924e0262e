import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { AuditEntry, AuditPage } from '../../../server/contract/privacy.js'
import { api } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'
import { PagedList } from '../../ui/paged-list.js'
import { section, sectionStyles } from '../access/section.js'

const strings = defineStrings({
  en: {
    title: 'Audit log',
    text: 'Who opened, exported, changed or erased what, newest first.',
    headings: ['Time', 'Who', 'What'],
    empty: 'Nothing has been recorded yet.',
  },
  zh: {
    title: '审计日志',
    text: '谁查看、导出、更改或清除了什么，最新的在前。',
    headings: ['时间', '操作者', '操作'],
    empty: '暂无记录。',
  },
})

const actions = defineStrings<Record<string, string>>({
  en: {
    'settings.change': 'Changed settings',
    'sign-in': 'Signed in',
    'sign-in.fail': 'Failed to sign in',
    'password.change': 'Changed their password',
    'password.reset': 'Reset a password',
    'trace.open': 'Opened a trace',
    'labels.export': 'Exported labels',
    'taxonomy.export': 'Exported the taxonomy',
    'taxonomy.change': 'Changed the taxonomy',
    'taxonomy.undo': 'Undid a taxonomy version',
    'category.create': 'Made a category',
    'category.delete': 'Deleted a category',
    'category.file': 'Filed notes',
    'experiment.start': 'Started a version of an experiment',
    'experiment.stop': 'Returned everybody to the baseline',
    'experiment.delete': 'Deleted an experiment',
    'key.create': 'Made a key',
    'key.rotate': 'Rotated a key',
    'key.revoke': 'Revoked a key',
    'member.join': 'Joined the project',
    'member.role': 'Changed a role',
    'member.remove': 'Removed a member',
    'invitation.create': 'Made an invitation',
    'invitation.revoke': 'Revoked an invitation',
    'project.rename': 'Renamed the project',
    'project.origins': 'Set the allowed origins',
    'signing-secret.read': 'Read the signing secret',
    'langfuse.push': 'Sent a dataset to Langfuse',
    'langfuse.import': 'Imported a dataset from Langfuse',
    'langfuse.backfill': 'Fetched history from Langfuse',
    'import.remove': 'Removed an import',
    'user.erase': 'Erased a user',
    'instance.backup': 'Backed up the instance',
    'dataset.export': 'Exported a dataset',
    'dataset.freeze_skipped': 'Skipped a weekly freeze of no cases',
    'price.set': 'Set a price',
    'price.remove': 'Removed a price',
    'incident.close': 'Closed an incident',
    'webhook.set': 'Set the webhook',
    'webhook.remove': 'Removed the webhook',
    'judge.switch': 'Turned a judge on or off',
    'judge.calibrate': 'Measured a judge',
    'judge.compare': 'Had the judge compare two runs',
    'canary.set': 'Set the canary',
    'canary.remove': 'Removed the canary',
    'model.set': 'Set the model endpoint',
    'model.remove': 'Removed the model endpoint',
    'langfuse.connect': 'Connected Langfuse',
    'langfuse.disconnect': 'Disconnected Langfuse',
  },
  zh: {
    'settings.change': '更改设置',
    'price.set': '设置价格',
    'price.remove': '删除价格',
    'sign-in': '登录',
    'sign-in.fail': '登录失败',
    'password.change': '修改密码',
    'password.reset': '重置密码',
    'trace.open': '打开追踪',
    'labels.export': '导出标注',
    'taxonomy.export': '导出分类体系',
    'taxonomy.change': '更改分类体系',
    'taxonomy.undo': '撤销分类体系版本',
    'category.create': '创建类别',
    'category.delete': '删除类别',
    'category.file': '归类备注',
    'experiment.start': '启动实验版本',
    'experiment.stop': '让所有用户回到基线',
    'experiment.delete': '删除实验',
    'key.create': '创建密钥',
    'key.rotate': '轮换密钥',
    'key.revoke': '撤销密钥',
    'member.join': '加入项目',
    'member.role': '更改角色',
    'member.remove': '移除成员',
    'invitation.create': '创建邀请',
    'invitation.revoke': '撤销邀请',
    'project.rename': '重命名项目',
    'project.origins': '设置允许的来源',
    'signing-secret.read': '查看签名密钥',
    'langfuse.push': '向 Langfuse 发送数据集',
    'langfuse.import': '从 Langfuse 导入数据集',
    'langfuse.backfill': '从 Langfuse 获取历史数据',
    'import.remove': '移除导入',
    'user.erase': '清除用户',
    'instance.backup': '备份实例',
    'dataset.export': '导出数据集',
    'dataset.freeze_skipped': '没有用例，跳过每周冻结',
    'incident.close': '关闭事件',
    'webhook.set': '设置 Webhook',
    'webhook.remove': '移除 Webhook',
    'judge.switch': '开启或关闭评审模型',
    'judge.calibrate': '校准评审模型',
    'judge.compare': '让评审模型对比两次运行',
    'canary.set': '设置金丝雀',
    'canary.remove': '移除金丝雀',
    'model.set': '设置模型接口',
    'model.remove': '移除模型接口',
    'langfuse.connect': '连接 Langfuse',
    'langfuse.disconnect': '断开 Langfuse',
  },
})

function entryRow({ at, actor, action, subject, detail }: AuditEntry) {
  const facts = Object.entries(detail).map(([name, value]) =>
    value === null ? name : `${name}: ${value}`,
  )
  return html`<tr>
    <td>${formatDateTime(at)}</td>
    <td>${actor}</td>
    <td>
      ${actions[action] ?? action} <code>${subject}</code>
      <p class="muted">${facts.join(', ')}</p>
    </td>
  </tr>`
}

function entryTable(entries: AuditEntry[]) {
  return html`<div class="table">
    <table>
      <colgroup>
        <col width="170" />
        <col width="170" />
      </colgroup>
      <thead>
        <tr>
          ${strings.headings.map((heading) => html`<th>${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${entries.map(entryRow)}
      </tbody>
    </table>
  </div>`
}

@customElement('tb-audit-log')
export class AuditLog extends LitElement {
  static override styles = sectionStyles

  private entries = new PagedList(this, (cursor) => api.get<AuditPage>('/api/v1/audit', { cursor }))

  override connectedCallback() {
    super.connectedCallback()
    void this.entries.restart()
  }

  override render() {
    const list = this.entries.render(entryTable, () => html`<p class="none">${strings.empty}</p>`)
    return section(strings.title, strings.text, list)
  }
}
