import { css, html, LitElement, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { noteShown } from '../../platform/double-press.js'
import {
  isComposing,
  listenForShortcuts,
  repeatable,
  type Shortcut,
} from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import '../traces/conversation.js'
import type { Conversation } from '../traces/conversation.js'
import type { Draft } from './draft.js'
import './label-form.js'
import type { LabelForm } from './label-form.js'
import './reasons.js'
import type { Subject } from './subject.js'

const FINISHING_KEYS = new Set(['p', 's', 'd', 'enter'])

/** One subject: why it was picked, its conversation and the form, with their keys. */
@customElement('tb-workspace')
export class Workspace extends LitElement {
  static override styles = css`
    :host {
      display: grid;
      flex: 1;
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) clamp(310px, 30%, 420px);
      min-height: 0;
    }
    tb-reasons {
      grid-column: 1 / -1;
    }
    tb-label-form {
      border-inline-start: 1px solid var(--border);
    }
    @media (width < 700px) {
      :host {
        display: block;
      }
    }
  `

  @property({ attribute: false }) subject!: Subject
  @property({ attribute: false }) save!: LabelForm['save']
  @property({ attribute: false }) skip: LabelForm['skip']
  @property({ attribute: false }) dismiss: LabelForm['dismiss']
  @property({ attribute: false }) ask: LabelForm['ask']
  @property({ attribute: false }) openTurn!: (traceId: string) => unknown
  /** The form as it stands. */
  @state() draft?: Draft

  @query('tb-conversation') private conversation!: Conversation
  @query('tb-label-form') private form!: LabelForm

  constructor() {
    super()
    subscribe(this, () => listenForShortcuts(() => this.shortcuts()))
  }

  private shortcuts(): Shortcut[] {
    const all = [...this.form.shortcuts, ...this.conversation.shortcuts]
    return all.map((shortcut) =>
      FINISHING_KEYS.has(shortcut.key) ? shortcut : repeatable(shortcut),
    )
  }

  /** A new subject takes the focus out of the form, so that single keys work at once. */
  override updated(changed: PropertyValues<this>) {
    if (!changed.has('subject')) return
    if (changed.get('subject')?.view.traceId === this.subject.view.traceId) return
    noteShown()
    void this.conversation.updateComplete.then(() => this.conversation.focus())
  }

  private leaveOnEscape(event: KeyboardEvent) {
    if (event.key === 'Escape' && !isComposing(event)) this.conversation.focus()
  }

  override render() {
    const { view, item } = this.subject
    return html`
      <tb-reasons
        .view=${view}
        .random=${item?.lane === 'random'}
        @similar=${() => this.form.showSimilar()}
      ></tb-reasons>
      <tb-conversation
        marking
        .view=${view}
        .highlights=${this.draft?.highlights ?? []}
        .failingStep=${this.draft?.failingStep ?? null}
        @highlights=${({ detail }: CustomEvent<Draft['highlights']>) => this.form.edit({ highlights: detail })}
        @failing-step=${({ detail }: CustomEvent<number | null>) => this.form.edit({ failingStep: detail })}
        @open-turn=${(event: CustomEvent<string>) => this.openTurn(event.detail)}
      ></tb-conversation>
      <tb-label-form
        .subject=${this.subject}
        .save=${this.save}
        .skip=${this.skip}
        .dismiss=${this.dismiss}
        .ask=${this.ask}
        @draft=${({ detail }: CustomEvent<Draft>) => (this.draft = detail)}
        @keydown=${(event: KeyboardEvent) => this.leaveOnEscape(event)}
      ></tb-label-form>
    `
  }
}
