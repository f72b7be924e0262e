import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { ConversationTurn as Turn } from '../../../server/contract/queue.js'
import { api, messageOf } from '../../platform/api.js'
import { icons } from '../../ui/icons.js'
import { keyHint } from '../queue/key-hint.js'
import { kindName } from '../queue/lead/kind-name.js'
import { withAttachmentNames } from './attachment.js'
import { markingStrings as strings } from './marking-strings.js'

const GOOD_SIGNS = new Set(['thumb_up', 'copy'])

function standing({ verdict, open }: Turn) {
  if (!verdict) return open ? html`<span class="chip accent">${strings.waiting}</span>` : nothing
  const tone = verdict === 'pass' ? 'success' : 'danger'
  return html`<span class="chip ${tone}">${icons.check}${strings.verdicts[verdict]}</span>`
}

/** A conversation's turns, fetched once they are asked for. It takes its parent's styles. */
@customElement('tb-turns')
export class TurnList extends LitElement {
  @property() traceId = ''
  @property({ attribute: false }) choose!: (traceId: string) => void
  @state() private open = false
  @state() private turns?: Turn[]
  @state() private error?: string
  /** The last turn asked for, so that quick keys count on from it while it loads. */
  private wanted = ''

  override createRenderRoot() {
    return this
  }

  async move(by: number) {
    this.open = true
    if (!this.turns) await this.load()
    const index = this.turns?.findIndex(({ traceId }) => traceId === this.wanted) ?? -1
    const turn = index === -1 ? undefined : this.turns?.[index + by]
    if (turn && this.isConnected) this.go(turn)
  }

  private go({ traceId }: Turn) {
    this.wanted = traceId
    this.choose(traceId)
  }

  private async load() {
    this.error = undefined
    try {
      const path = `/api/v1/review/${encodeURIComponent(this.traceId)}/turns`
      this.turns = (await api.get<{ turns: Turn[] }>(path)).turns
    } catch (error) {
      this.error = messageOf(error)
    }
  }

  override willUpdate(changed: PropertyValues<this>) {
    if (!changed.has('traceId')) return
    this.wanted = this.traceId
    if (this.open) void this.load()
  }

  override updated() {
    this.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' })
  }

  private toggled({ target }: { target: HTMLDetailsElement }) {
    if (target.open && !this.open) void this.load()
    this.open = target.open
  }

  private turnView(turn: Turn, index: number) {
    const signals = turn.signals.map(
      (kind) =>
        html`<span class="chip ${GOOD_SIGNS.has(kind) ? 'success' : 'warning'}"
          >${kindName(kind)}</span
        >`,
    )
    return html`<li>
      <button aria-current=${turn.traceId === this.traceId} @click=${() => this.go(turn)}>
        <span class="number">${index + 1}</span>
        <span class="asked truncate" dir="auto"
          >${withAttachmentNames(turn.question || strings.noQuestion)}</span
        >
        <span class="signals truncate">${signals}</span>${standing(turn)}
      </button>
    </li>`
  }

  private list() {
    if (this.error) {
      return html`<p role="alert">
        ${this.error} <button class="more" @click=${() => this.load()}>${strings.retry}</button>
      </p>`
    }
    if (!this.turns) return html`<p class="muted">${strings.loading}</p>`
    return html`<ol>
      ${this.turns.map((turn, index) => this.turnView(turn, index))}
    </ol>`
  }

  override render() {
    const { turns = [] } = this
    const position = turns.findIndex(({ traceId }) => traceId === this.traceId) + 1
    return html`<details
      .open=${this.open}
      @toggle=${(event: { target: HTMLDetailsElement }) => this.toggled(event)}
    >
      <summary>
        ${icons.chevron}${strings.turns}${keyHint('J')}${keyHint('K')}
        <span class="small"
          >${position > 0 ? strings.position(position, turns.length) : nothing}</span
        >
      </summary>
      ${this.open ? this.list() : nothing}
    </details>`
  }
}
