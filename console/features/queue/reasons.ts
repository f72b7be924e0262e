import { css, html, LitElement, nothing, type TemplateResult } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { ReviewView } from '../../../server/contract/queue.js'
import type { Signal } from '../../../server/contract/signals.js'
import { formatDuration, formatNumber } from '../../platform/format.js'
import { icons } from '../../ui/icons.js'
import { sharedStyles } from '../../ui/styles.js'
import { ownKindName, scoreName } from '../judges/names.js'
import { reasonStrings as strings } from './reason-strings.js'
import { similarStrings } from './similar-strings.js'

const WORDS = new Map(Object.entries({ ...strings.kinds, ...strings.evidence }))

const LOOKS = new Map<string, { icon: TemplateResult; tone: string }>([
  ['thumb_down', { icon: icons.thumbDown, tone: 'danger' }],
  ['thumb_up', { icon: icons.thumbUp, tone: 'success' }],
  ['copy', { icon: icons.copy, tone: 'success' }],
  ['re_ask', { icon: icons.repeat, tone: 'warning' }],
  ['abandon', { icon: icons.leave, tone: 'warning' }],
  ['handoff', { icon: icons.user, tone: 'warning' }],
  ['tool_error', { icon: icons.tool, tone: 'danger' }],
])
/** Reasons that the ranking gives, with no signal behind them. */
export const GUESSES = ['wording', 'learned'] as const

const OTHER_LOOK = { icon: icons.alert, tone: 'warning' }

function inWords({ kind, evidence }: Signal): string {
  const reason = WORDS.get(`${kind}.${evidence.code}`) ?? WORDS.get(kind) ?? ownKindName(kind)
  return evidence.afterMs ? strings.later(reason, formatDuration(evidence.afterMs)) : reason
}

function scoreOf({ evidence: { score, value } }: Signal, trace: ReviewView['trace']) {
  if (score === undefined) return undefined
  const label = trace?.scores.find(({ name }) => name === score)?.label
  const shown = value === undefined ? label : formatNumber(value)
  return shown ? `${scoreName(score)}: ${shown}` : scoreName(score)
}

function reasonView(signal: Signal, { trace, votes }: ReviewView) {
  const { icon, tone } = LOOKS.get(signal.kind) ?? OTHER_LOOK
  const { count = 1, step } = signal.evidence
  const oneFailure = signal.kind === 'tool_error' && count === 1
  const stepName = oneFailure && step !== undefined && trace?.steps[step]?.name
  const detail = stepName || scoreOf(signal, trace)
  const said = votes
    .filter(({ value }) => signal.kind === `thumb_${value}`)
    .map(({ reasons, comment }) => [
      reasons.map((reason) => html`<span class="chip">${reason.replaceAll('_', ' ')}</span>`),
      comment && html`<span class="comment" dir="auto">${strings.quoted(comment)}</span>`,
    ])
  return html`<li>
    <span class="chip ${tone}">
      ${icon}${inWords(signal)}${detail ? html`<code>${detail}</code>` : nothing}${count > 1 ? ` ×${count}` : nothing}
    </span>
    ${said}
  </li>`
}

/** "Why this one": a trace's signals in plain words, with what its voters wrote. */
@customElement('tb-reasons')
export class Reasons extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      section {
        display: flex;
        align-items: baseline;
        gap: 12px;
        min-height: 40px;
        max-height: 20vh;
        padding: 9px 20px;
        overflow: auto;
        outline-offset: -2px;
        border-bottom: 1px solid var(--border);
      }
      h2 {
        flex: none;
        color: var(--text-muted);
        font-size: 12px;
        font-weight: 500;
        line-height: 20px;
      }
      ul,
      li {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 4px 8px;
        min-width: 0;
        margin: 0;
        padding: 0;
      }
      ul {
        align-self: start;
      }
      ul,
      p {
        flex: 1;
      }
      button {
        align-self: start;
        min-height: 24px;
        margin-block: -2px;
        font-size: 12px;
      }
      .comment {
        overflow-wrap: anywhere;
      }
      code {
        font-size: 11px;
      }
    `,
  ]

  @property({ attribute: false }) view!: ReviewView
  /** It was served from the random sample. */
  @property({ type: Boolean }) random = false

  private rank({ kind }: Signal): number {
    const index = this.view.reasons.findIndex((reason) => reason.kind === kind)
    return index === -1 ? this.view.reasons.length : index
  }

  override render() {
    const signals = this.view.signals.toSorted((a, b) => this.rank(a) - this.rank(b))
    const { reasons, similar, question } = this.view
    const has = (reason: string) => reasons.some(({ kind }) => kind === reason)
    const chip = (text: string, tone = '') =>
      html`<li><span class="chip ${tone}">${text}</span></li>`
    const chips = [
      ...(this.random ? [chip(strings.random, 'accent')] : []),
      ...(question
        ? [chip(`${question.annotator} ${strings.quoted(question.question)}`, 'accent')]
        : []),
      ...(has('requested') ? [chip(strings.requested)] : []),
      ...signals.map((signal) => reasonView(signal, this.view)),
      ...GUESSES.filter(has).map((reason) => chip(strings[reason])),
    ]
    const likeIt = html`<button @click=${() => this.dispatchEvent(new Event('similar'))}>
      ${icons.copy}${similarStrings.likeIt(similar)}
    </button>`
    return html`<section aria-labelledby="title" tabindex="0">
      <h2 id="title">${strings.title}</h2>
      ${
        chips.length > 0
          ? html`<ul>
              ${chips}
            </ul>`
          : html`<p class="muted">${strings.noSignal}</p>`
      }
      ${similar > 0 ? likeIt : nothing}
    </section>`
  }
}
