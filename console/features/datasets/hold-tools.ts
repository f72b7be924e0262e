import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { hasRole } from '../../platform/session.js'
import '../../ui/dialog.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast } from '../../ui/toast.js'
import { createSubmission } from '../access/submission.js'
import { resolveHolds, type HoldAction } from './case-hold.js'
import { holdStrings } from './hold-strings.js'

const ACTIONS = ['remove', 'keep', 'follow'] as const

/** Resolves all of a dataset's holds at once, then fires `resolved`. */
@customElement('tb-hold-tools')
export class HoldTools extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .bar {
        padding: 10px 20px;
        border-bottom: 1px solid var(--border);
      }
    `,
  ]

  @property() name = ''
  @state() private action?: HoldAction

  private readonly resolving = createSubmission(this, async () => {
    if (!this.action) return
    toast(await resolveHolds(this.name, { action: this.action }))
    this.ask(undefined)
    this.dispatchEvent(new Event('resolved'))
  })

  private ask(action?: HoldAction) {
    this.action = action
    this.resolving.clear()
  }

  private renderQuestion(action: HoldAction) {
    return html`<form class="stack" @submit=${this.resolving.submit}>
      <p>${holdStrings.allText[action]}</p>
      ${this.resolving.notice()}
      <div class="row">
        <span class="spacer"></span>${this.resolving.button(holdStrings.all[action])}
      </div>
    </form>`
  }

  override render() {
    const { action } = this
    const button = (offered: HoldAction) =>
      html`<button class="ghost" @click=${() => this.ask(offered)}>
        ${holdStrings.all[offered]}
      </button>`
    return html`<div class="bar row wrap">
        <span class="muted spacer">${holdStrings.intro}</span>
        ${hasRole('lead') ? ACTIONS.map(button) : nothing}
      </div>
      <tb-dialog
        heading=${action ? holdStrings.all[action] : ''}
        .open=${action !== undefined}
        @close=${() => this.ask(undefined)}
      >
        ${action && this.renderQuestion(action)}
      </tb-dialog>`
  }
}
