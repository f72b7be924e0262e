import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { Label, LabelPage, LabelRevision } from '../../../server/contract/labels.js'
import { api } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { PagedList } from '../../ui/paged-list.js'
import { sharedStyles } from '../../ui/styles.js'
import { toastError } from '../../ui/toast.js'
import { correctCallLine } from '../traces/call-text.js'
import { flowStrings } from './flow-strings.js'
import { sendPending } from './pending-saves.js'
import { strings } from './strings.js'
import { readRevisions } from './subject.js'

async function readPage(cursor?: string) {
  await sendPending()
  const page = await api.get<LabelPage>('/api/v1/labels', { mine: true, limit: 20, cursor })
  return { items: page.labels, nextCursor: page.nextCursor }
}

function summary({ verdict, note }: Pick<Label, 'verdict' | 'note'>) {
  return html`<b class=${verdict}>${strings[verdict]}</b>
    <span class="note ${note ? '' : 'muted'}" dir="auto">${note ?? flowStrings.noNote}</span>`
}

function revisionView(revision: LabelRevision) {
  return html`<li>
    <div class="small muted">
      ${flowStrings.revision(revision.revision)} · ${formatDateTime(revision.createdAt)}
    </div>
    ${revision.restores === 0 ? flowStrings.withdrawn : summary(revision)}
    ${revision.correction && html`<p class="note muted" dir="auto">${strings.correction}: ${revision.correction}</p>`}
    ${revision.correctCall && html`<p class="note muted">${correctCallLine(revision.correctCall)}</p>`}
  </li>`
}

/** The annotator's own labels, newest first. Fires `choose` with a trace id. */
@customElement('tb-earlier-labels')
export class EarlierLabels extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .label {
        display: block;
        flex: 1;
        min-width: 0;
        height: auto;
        padding-block: 6px;
        color: var(--text);
        font-weight: inherit;
        text-align: start;
      }
      .label > span {
        display: block;
        overflow: hidden;
        text-overflow: ellipsis;
      }
      .pass {
        color: var(--success);
      }
      .fail {
        color: var(--danger);
      }
      ol {
        display: grid;
        gap: 6px;
        margin: 2px 12px 8px;
        padding-inline-start: 12px;
        border-inline-start: 2px solid var(--border);
        list-style: none;
        overflow-wrap: anywhere;
      }
    `,
  ]

  private labels = new PagedList(this, readPage)
  @state() private history?: { id: number; revisions: LabelRevision[] }

  override firstUpdated() {
    void this.load()
  }

  private async load() {
    await this.labels.restart()
    await this.updateComplete
    this.renderRoot.querySelector('button')?.focus()
  }

  private async toggleHistory(id: number) {
    if (this.history?.id === id) return void (this.history = undefined)
    this.history = { id, revisions: await readRevisions(id) }
  }

  private row(label: Label) {
    const revisions = this.history?.id === label.id ? this.history.revisions : undefined
    const choose = () => this.dispatchEvent(new CustomEvent('choose', { detail: label.traceId }))
    const history = html`<button
      class="ghost"
      aria-expanded=${revisions !== undefined}
      @click=${() => this.toggleHistory(label.id).catch(toastError)}
    >
      ${flowStrings.history}
    </button>`
    return html`<div class="row">
        <button class="label ghost" @click=${choose}>
          <span>${summary(label)}</span>
          <span class="small muted">${formatDateTime(label.updatedAt)} · ${label.traceId}</span>
        </button>
        ${label.revision > 1 ? history : nothing}
      </div>
      ${
        revisions &&
        html`<ol>
          ${revisions.map(revisionView)}
        </ol>`
      }`
  }

  override render() {
    return this.labels.render(
      (labels) => html`${labels.map((label) => this.row(label))}`,
      () => html`<p class="muted">${flowStrings.noLabels}</p>`,
    )
  }
}
