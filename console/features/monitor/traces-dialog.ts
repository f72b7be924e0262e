import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { TraceFilter, TraceRow } from '../../../server/contract/browse.js'
import { withQuery } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { hasRole } from '../../platform/session.js'
import '../../ui/dialog.js'
import { icons } from '../../ui/icons.js'
import { emptyState, errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { filterQuery, tracesAddress } from '../traces/addresses.js'
import { strings as browse } from '../traces/browse-strings.js'
import { sendToReview } from '../traces/send-to-review.js'
import { verdictChip } from '../traces/trace-chips.js'
import { traceSearch, type TraceSearch } from '../traces/trace-search.js'
import { strings } from './chart/strings.js'

interface Shown {
  heading: string
  filter: TraceFilter
  search: TraceSearch
}

function traceLine(row: TraceRow, filter: TraceFilter) {
  const queued = row.queued ? html`<span class="chip accent">${browse.inQueue}</span>` : nothing
  return html`<li class="row">
    <a
      class="spacer truncate"
      href=${withQuery('/traces', { ...filterQuery(filter), trace: row.id })}
      >${row.question ?? browse.absent[row.text]}</a
    >
    ${row.verdict ? verdictChip(row.verdict) : queued}
    <time class="hint">${formatDateTime(row.occurredAt)}</time>
  </li>`
}

/** The traces behind a figure, to open or to send to review. */
@customElement('tb-traces-dialog')
export class TracesDialog extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: contents;
        --dialog-width: 760px;
      }
      ul {
        max-height: 50vh;
        margin: 0;
        padding: 0 3px;
        overflow: auto;
      }
      li {
        padding: 7px 0;
        border-bottom: 1px solid var(--border);
      }
      li a {
        color: inherit;
        text-decoration: none;
      }
      li a:hover {
        text-decoration: underline;
      }
      time {
        flex: none;
      }
    `,
  ]

  @state() private shown?: Shown
  @state() private sending = false

  /** `about` are the parts of its heading. */
  show(about: string[], filter: TraceFilter) {
    const search = traceSearch(this, filterQuery(filter))
    this.shown = { heading: about.join(' · '), filter, search }
    void search.findMore()
  }

  private close() {
    this.shown?.search.stop()
    this.shown = undefined
  }

  private async send(rows: TraceRow[]) {
    this.sending = true
    const queued = await sendToReview(rows.map(({ id }) => id))
    this.sending = false
    if (queued) this.close()
  }

  private list({ search, filter }: Shown) {
    if (search.status === 'failed') return errorState(search.error, search.findMore)
    if (search.rows.length > 0)
      return html`<ul>
        ${search.rows.map((row) => traceLine(row, filter))}
      </ul>`
    if (search.status === 'searching') return loadingState()
    return emptyState({ icon: icons.search, title: browse.noMatch })
  }

  private content(shown: Shown) {
    const { rows, status, findMore } = shown.search
    const more = html`<span class="hint">${strings.newest(rows.length)}</span>
      <button class="ghost" @click=${findMore}>${browse.more}</button>`
    const send = html`<button
      class="primary"
      ?disabled=${this.sending}
      @click=${() => this.send(rows)}
    >
      ${strings.send(rows.length)}
    </button>`
    return html`<div class="stack">
      ${this.list(shown)}
      <div class="row wrap">
        ${status === 'paused' ? more : nothing}
        <span class="spacer"></span>
        <a class="button" href=${tracesAddress(shown.filter)}>${strings.openTraces}</a>
        ${rows.length > 0 && hasRole('annotator') ? send : nothing}
      </div>
    </div>`
  }

  override render() {
    const { shown } = this
    return html`<tb-dialog
      heading=${shown?.heading ?? ''}
      .open=${shown !== undefined}
      @close=${() => this.close()}
    >
      ${shown && this.content(shown)}
    </tb-dialog>`
  }
}
