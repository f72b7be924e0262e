import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { ImportPage, ImportRemoval } from '../../../server/contract/import.js'
import { api, messageOf } from '../../platform/api.js'
import { formatDateTime, formatNumber, plural } from '../../platform/format.js'
import { defineStrings } from '../../platform/i18n.js'
import { PagedList } from '../../ui/paged-list.js'
import { sharedStyles } from '../../ui/styles.js'

type Listed = ImportPage['imports'][number]

const strings = defineStrings({
  en: {
    heading: 'Imported files',
    holds: ({ traces, scores }: Pick<Listed, 'traces' | 'scores'>) =>
      scores > 0 ? plural(scores, 'score') : plural(traces, 'trace'),
    remove: 'Remove',
    removeFile: (name: string) => `Remove ${name}`,
    warning:
      'Its traces and votes are deleted. Labelled traces, and those in another import, stay.',
    confirm: 'Remove import',
    removing: 'Removing…',
    cancel: 'Cancel',
    removed: (what: string) => `Removed ${what}.`,
    labelled: (count: number) => `Kept ${plural(count, 'labelled trace')}.`,
    shared: (count: number) => `Kept ${formatNumber(count)} that also came another way.`,
  },
  zh: {
    heading: '已导入的文件',
    holds: ({ traces, scores }) =>
      scores > 0 ? `${formatNumber(scores)} 个评分` : `${formatNumber(traces)} 条追踪`,
    remove: '移除',
    removeFile: (name) => `移除 ${name}`,
    warning: '其追踪和赞踩将被删除。已标注的追踪，以及其他导入中也有的追踪会保留。',
    confirm: '移除这次导入',
    removing: '正在移除…',
    cancel: '取消',
    removed: (what) => `已移除 ${what}。`,
    labelled: (count) => `保留了 ${formatNumber(count)} 条已标注的追踪。`,
    shared: (count) => `保留了 ${formatNumber(count)} 条另有来源的记录。`,
  },
})

const listStyles = css`
  :host {
    display: contents;
  }
  h3 {
    margin: 6px 0 4px;
    font-size: inherit;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li {
    padding: 8px 0;
    border-top: 1px solid var(--border);
  }
  .about {
    display: grid;
    flex: 1;
    overflow-wrap: anywhere;
  }
  li .notice {
    margin-top: 8px;
  }
`

/** The project's imports. Fires `removed` once traces may have been deleted. */
@customElement('tb-import-list')
export class ImportList extends LitElement {
  static override styles = [sharedStyles, listStyles]

  @state() private askedId?: number
  @state() private isRemoving = false
  @state() private outcome?: ImportRemoval
  @state() private error = ''
  private readonly list = new PagedList<Listed>(this, async (cursor) => {
    const page = await api.get<ImportPage>('/api/v1/imports', { cursor, limit: 10 })
    return { items: page.imports, nextCursor: page.nextCursor }
  })

  override connectedCallback() {
    super.connectedCallback()
    void this.list.reload()
  }

  private async removeImport(id: number) {
    this.isRemoving = true
    this.error = ''
    this.outcome = undefined
    try {
      this.outcome = await api.delete<ImportRemoval>(`/api/v1/imports/${id}`)
    } catch (error) {
      this.error = messageOf(error)
    }
    await this.list.reload()
    this.isRemoving = false
    this.askedId = undefined
    this.dispatchEvent(new Event('removed'))
  }

  private questionView(id: number) {
    return html`<div class="notice warning row wrap" role="alert">
      <span class="spacer">${strings.warning}</span>
      <button ?disabled=${this.isRemoving} @click=${() => (this.askedId = undefined)}>
        ${strings.cancel}
      </button>
      <button class="danger" ?disabled=${this.isRemoving} @click=${() => this.removeImport(id)}>
        ${this.isRemoving ? strings.removing : strings.confirm}
      </button>
    </div>`
  }

  private importView(listed: Listed) {
    const { id, name, actor, importedAt } = listed
    return html`<li>
      <div class="row">
        <div class="about">
          <strong>${name}</strong>
          <span class="hint"
            >${strings.holds(listed)} · ${formatDateTime(importedAt)} · ${actor}</span
          >
        </div>
        <button
          aria-label=${strings.removeFile(name)}
          ?disabled=${this.isRemoving}
          @click=${() => (this.askedId = id)}
        >
          ${strings.remove}
        </button>
      </div>
      ${this.askedId === id ? this.questionView(id) : nothing}
    </li>`
  }

  private outcomeView(outcome: ImportRemoval) {
    const { labelled, shared } = outcome
    return html`<p class="notice" role="status">
      ${strings.removed(strings.holds(outcome))} ${labelled > 0 ? strings.labelled(labelled) : ''}
      ${shared > 0 ? strings.shared(shared) : ''}
    </p>`
  }

  override render() {
    const listView = (imports: Listed[]) =>
      html`<section>
        <h3>${strings.heading}</h3>
        <ul>
          ${imports.map((listed) => this.importView(listed))}
        </ul>
      </section>`
    return html`${this.error ? html`<p class="notice danger" role="alert">${this.error}</p>` : nothing}
    ${this.outcome && this.outcomeView(this.outcome)} ${this.list.render(listView, () => html``)}`
  }
}
