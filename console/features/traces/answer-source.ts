import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { TraceView } from '../../../server/contract/traces.js'
import { api, withQuery } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast, toastError } from '../../ui/toast.js'
import { tracePath } from './addresses.js'
import { exchangeStrings as strings } from './exchange-strings.js'

const PREVIEW_LENGTH = 200
const WAITS_MS = [200, 400, 800, 1600, 3200]

/** Says that an answer is a guess, and lets a lead settle it. Fires `rebuilt` once that shows. */
@customElement('tb-answer-source')
export class AnswerSource extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: grid;
        gap: 8px;
        min-width: 0;
        margin-top: 8px;
      }
      summary {
        cursor: pointer;
      }
      ul {
        margin: 8px 0;
        padding: 0;
      }
      li {
        padding-block: 6px;
        border-top: 1px solid var(--border);
      }
      li button,
      li .chip {
        flex: none;
      }
    `,
  ]

  @property({ attribute: false }) trace!: TraceView
  /** While an answer is being labelled it must not change, so the choice is made elsewhere. */
  @property({ attribute: false }) marking = false
  @state() private saving = false

  private async choose(spanId: string | null) {
    const { id, details } = this.trace
    this.saving = true
    try {
      await api.post('/api/v1/answering-calls', { traceId: id, spanId })
      toast(strings.saved)
      // The trace is built again in the background.
      for (const wait of WAITS_MS) {
        await new Promise((resolve) => setTimeout(resolve, wait))
        const latest = await api.get<TraceView>(tracePath(id))
        if (latest.details.answerFrom !== details.answerFrom) break
      }
      this.dispatchEvent(new CustomEvent('rebuilt', { bubbles: true, composed: true }))
    } catch (error) {
      toastError(error)
    } finally {
      this.saving = false
    }
  }

  private option(spanId: string) {
    const { steps, answer } = this.trace
    // The step that answered does not repeat the answer.
    const output = steps.find((step) => step.kind === 'model' && step.spanId === spanId)?.output
    return html`<li class="row">
      <span class="spacer truncate" dir="auto"
        >${(output ?? answer)?.slice(0, PREVIEW_LENGTH)}</span
      >
      ${output === undefined ? html`<span class="chip">${strings.shownNow}</span>` : nothing}
      <button ?disabled=${this.saving} @click=${() => this.choose(spanId)}>${strings.use}</button>
    </li>`
  }

  override render() {
    const { id, details, source } = this.trace
    const canChoose = hasRole('lead') && source === 'backend'
    if (details.answerFrom === 'choice') {
      const undo = html`<button ?disabled=${this.saving} @click=${() => this.choose(null)}>
        ${strings.undo}
      </button>`
      return html`<div class="row wrap">
        <span class="muted spacer">${strings.chosen}</span
        >${canChoose && !this.marking ? undo : nothing}
      </div>`
    }
    const link = html`<a href=${withQuery('/traces', { trace: id })}>${strings.pick}</a>`
    const options = html`<details>
      <summary>${strings.pick}</summary>
      <ul>
        ${details.shape?.calls.map(({ spanId }) => this.option(spanId))}
      </ul>
      <p class="muted">${strings.reach}</p>
    </details>`
    const control = this.marking ? link : options
    return html`<p class="notice">${strings.guessed}</p>
      ${canChoose ? control : nothing}`
  }
}
