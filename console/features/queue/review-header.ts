import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { QueueCounts } from '../../../server/contract/queue.js'
import type { SavedQueue } from '../../../server/contract/saved-queues.js'
import { formatNumber } from '../../platform/format.js'
import { setFilters } from '../../platform/router.js'
import { listenForShortcuts } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import '../../ui/dialog.js'
import { savingSelect } from '../../ui/select.js'
import { sharedStyles } from '../../ui/styles.js'
import type { Counts } from './counts.js'
import { keyList } from './key-list.js'
import './presence.js'
import { queueSwitch } from './queue-switch.js'
import { PRODUCTION, type Scope } from './scope.js'
import { strings } from './strings.js'

function waitingText({ waiting, capped }: QueueCounts): string {
  return strings.waiting(`${formatNumber(waiting)}${capped ? '+' : ''}`)
}

@customElement('tb-review-header')
export class ReviewHeader extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .page-header {
        flex-wrap: wrap;
        row-gap: 0;
        padding-inline-end: 10px;
      }
      select {
        max-width: 200px;
        text-overflow: ellipsis;
      }
      .count {
        color: var(--text-muted);
        font-variant-numeric: tabular-nums;
      }
      .count + .count::before {
        content: '·';
        margin-inline-end: 12px;
      }
      .keys {
        max-height: 60vh;
        overflow-y: auto;
      }
      .keys :is(th, td) {
        height: auto;
        padding-block: 4px;
      }
      :is(th, td):first-child {
        padding-inline-start: 0;
      }
    `,
  ]

  @property({ attribute: false }) counts?: Counts
  @property({ attribute: false }) scope!: Scope
  @property({ attribute: false }) queues?: SavedQueue[]
  @property({ attribute: false }) traceId?: string
  @state() private listingKeys = false

  constructor() {
    super()
    subscribe(this, () =>
      listenForShortcuts(() => [{ key: '?', run: () => (this.listingKeys = true) }]),
    )
  }

  private environmentSwitch() {
    const names = new Set([
      PRODUCTION,
      this.scope.environment,
      ...(this.counts?.environments ?? []),
    ])
    if (names.size === 1) return nothing
    return savingSelect({
      label: strings.environment,
      options: [...names].map((name) => [name, name]),
      value: this.scope.environment,
      onChange: (name) =>
        setFilters({ environment: name === PRODUCTION ? null : name, lane: null, trace: null }),
    })
  }

  override render() {
    const { counts } = this
    return html`<div class="page-header">
        <h1>${strings.title}</h1>
        ${queueSwitch(this.scope, this.queues)}
        ${counts && html`<span class="count">${strings.labelledToday(counts.labelled)}</span>`}
        ${counts && this.scope.lane !== 'random' ? html`<span class="count">${waitingText(counts)}</span>` : nothing}
        ${this.environmentSwitch()}
        <span class="spacer"></span>
        <slot></slot>
        <tb-presence .traceId=${this.traceId}></tb-presence>
        <button
          class="ghost icon-only"
          aria-label=${strings.keys.title}
          title=${strings.keys.title}
          @click=${() => (this.listingKeys = true)}
        >
          <kbd>?</kbd>
        </button>
      </div>
      <tb-dialog
        heading=${strings.keys.title}
        .open=${this.listingKeys}
        @close=${() => (this.listingKeys = false)}
        >${keyList()}</tb-dialog
      >`
  }
}
