import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { BlindAnswer, NextPair, Side } from '../../../server/contract/blind.js'
import { api, ApiError, messageOf } from '../../platform/api.js'
import { listenForShortcuts } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { icons } from '../../ui/icons.js'
import { emptyState, errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { caseAddress } from '../datasets/addresses.js'
import { blindAddress, blindPath } from './blind-addresses.js'
import { blindStrings as strings } from './blind-strings.js'
import { strings as runStrings } from './strings.js'

const CHOICES: { choice: Side; key: string }[] = [
  { choice: 'left', key: '1' },
  { choice: 'tie', key: 't' },
  { choice: 'right', key: '2' },
]

function answerView(title: string, { text, toolCalls }: BlindAnswer) {
  const isEmpty = !text && toolCalls.length === 0
  return html`<section class="card stack" aria-label=${title} tabindex="0">
    <h2 class="muted small">${title}</h2>
    ${toolCalls.map((call) => html`<code class="text">${call.name}(${call.arguments})</code>`)}
    ${text && html`<p class="text">${text}</p>`}
    ${isEmpty ? html`<p class="muted">${runStrings.noOutput}</p>` : nothing}
  </section>`
}

/** It shows no run's name, grade or win rate, since any of them could give a side away. */
@customElement('tb-blind-choice')
export class BlindChoice extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .text {
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
      .question {
        max-height: 20vh;
        overflow: auto;
        font-size: 15px;
        font-weight: 500;
      }
      .answers {
        display: grid;
        grid-template-columns: repeat(2, minmax(0, 1fr));
        gap: 12px;
      }
      .answers section {
        height: max(200px, 100vh - 280px);
        align-content: start;
        overflow: auto;
      }
      .choices {
        justify-content: center;
      }
    `,
  ]

  @property() run = ''
  @property() baseline = ''
  @state() private next?: NextPair
  @state() private error?: unknown
  @state() private busy = false

  constructor() {
    super()
    subscribe(this, () =>
      listenForShortcuts(() => [
        ...CHOICES.map(({ choice, key }) => ({ key, run: () => this.choose(choice) })),
        { key: 'u', run: () => this.undo() },
      ]),
    )
  }

  override firstUpdated() {
    void this.load()
  }

  private async load() {
    try {
      this.next = await api.get<NextPair>(blindPath(this, '/next'))
    } catch (error) {
      this.next = undefined
      this.error = error
    }
  }

  private async save(caseId: string | null | undefined, choice: Side | null) {
    if (!caseId || this.busy) return
    this.busy = true
    this.error = undefined
    try {
      this.next = await api.put<NextPair>(blindPath(this, '/choices'), { caseId, choice })
    } catch (error) {
      this.error = error
      // The case was erased, or a run was deleted.
      if (error instanceof ApiError && error.status === 404) await this.load()
    }
    this.busy = false
  }

  private choose(choice: Side) {
    return this.save(this.next?.pair?.caseId, choice)
  }

  private undo() {
    return this.save(this.next?.last, null)
  }

  private retry() {
    this.error = undefined
    return this.load()
  }

  override render() {
    const { next } = this
    return html`<header class="page-header">
        <h1 class="truncate">${strings.question}</h1>
        <span class="muted spacer truncate" role="status">
          ${next && strings.progress(next.done, next.total)}
        </span>
        <button ?disabled=${!next?.last} @click=${() => this.undo()}>
          ${strings.undo} <kbd>U</kbd>
        </button>
        <a class="button" href=${blindAddress(false)}>${strings.results}</a>
      </header>
      ${this.renderBody()}`
  }

  private renderBody() {
    const { next, error } = this
    if (!next) return error ? errorState(error, () => this.retry()) : loadingState()
    const { finished: title, finishedText: text } = strings
    return html`<div class="page-body stack" aria-busy=${this.busy}>
      ${next.pair ? this.renderPair(next.pair) : emptyState({ icon: icons.check, title, text })}
      ${error ? html`<p class="notice danger" role="alert">${messageOf(error)}</p>` : nothing}
    </div>`
  }

  private renderPair({ caseId, question, dataset, left, right }: NonNullable<NextPair['pair']>) {
    const button = ({ choice, key }: (typeof CHOICES)[number]) =>
      html`<button @click=${() => this.choose(choice)}>
        ${strings.choices[choice]} <kbd>${key.toUpperCase()}</kbd>
      </button>`
    const answers = html`<div class="answers">
      ${answerView(strings.sides.left, left)} ${answerView(strings.sides.right, right)}
    </div>`
    return html`<div class="row">
        <p class="question text spacer" tabindex="0">${question || caseId}</p>
        ${dataset && html`<a href=${caseAddress(dataset, caseId)} target="_blank">${runStrings.openCase}</a>`}
      </div>
      ${keyed(caseId, answers)}
      <div class="choices row wrap">${CHOICES.map(button)}</div>`
  }
}
