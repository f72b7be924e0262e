import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { withQuery } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { subscribe } from '../../platform/subscribe.js'
import '../../ui/dialog.js'
import { sharedStyles } from '../../ui/styles.js'
import { unfinishedDrafts, type Unfinished } from './draft.js'
import { flowStrings } from './flow-strings.js'
import { onPendingChange } from './pending-saves.js'

const linkTo = (trace: string) => withQuery('/review', { trace })

/** The way back to every draft other than the one on screen. */
@customElement('tb-draft-list')
export class DraftList extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: contents;
      }
      .draft > * {
        display: block;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
      }
    `,
  ]

  /** The trace on screen. */
  @property({ attribute: false }) traceId?: string
  @state() private listing = false

  constructor() {
    super()
    subscribe(this, () => onPendingChange(() => this.requestUpdate()))
  }

  private row({ traceId, draft, keptAt }: Unfinished) {
    return html`<div class="draft" role="listitem">
      <a href=${linkTo(traceId)} dir="auto" @click=${() => (this.listing = false)}
        >${draft.note || draft.correction || draft.correctCall?.name || flowStrings.noNote}</a
      >
      <span class="small muted"
        >${formatDateTime(new Date(keptAt).toISOString())} · ${traceId}</span
      >
    </div>`
  }

  override render() {
    const drafts = unfinishedDrafts().filter(({ traceId }) => traceId !== this.traceId)
    if (drafts.length === 0 && !this.listing) return nothing
    return html`<button class="ghost" @click=${() => (this.listing = true)}>
        ${flowStrings.drafts(drafts.length)}
      </button>
      <tb-dialog
        heading=${flowStrings.drafts(drafts.length)}
        .open=${this.listing}
        @close=${() => (this.listing = false)}
      >
        ${this.listing ? html`<div class="stack" role="list">${drafts.map((one) => this.row(one))}</div>` : nothing}
      </tb-dialog>`
  }
}
