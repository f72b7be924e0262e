import { css, html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { defineStrings } from '../platform/i18n.js'
import './dialog.js'
import { commonStrings } from './strings.js'
import { sharedStyles } from './styles.js'

const strings = defineStrings({
  en: {
    heading: 'Someone else changed this',
    text: 'They saved while you were editing. Choose which to keep.',
    theirs: 'Theirs, saved',
    mine: 'Yours, not saved yet',
    useTheirs: 'Use theirs',
    saveMine: 'Save mine',
    empty: 'Empty',
    on: 'On',
    off: 'Off',
  },
  zh: {
    heading: '其他人已修改此内容',
    text: '你编辑期间，有人保存了修改。请选择保留哪一份。',
    theirs: '对方的（已保存）',
    mine: '你的（尚未保存）',
    useTheirs: '采用对方的',
    saveMine: '保存我的',
    empty: '空',
    on: '开',
    off: '关',
  },
})

export interface Difference {
  name: string
  theirs: unknown
  mine: unknown
}

export type Choice = 'theirs' | 'mine' | 'undecided'

function inWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? strings.on : strings.off
  if (typeof value === 'string') return value
  if (typeof value === 'number') return String(value)
  if (Array.isArray(value)) return value.map(inWords).join('\n')
  return Object.entries(value ?? {})
    .filter(([, part]) => inWords(part))
    .map(([name, part]) => `${name}: ${inWords(part)}`)
    .join(' · ')
}

function side(title: string, value: unknown) {
  const text = inWords(value)
  return html`<div role="group" aria-label=${title}>
    <p class="hint">${title}</p>
    <p
      class="value ${text ? '' : 'muted'}"
      dir="auto"
      tabindex="0"
      .textContent=${text || strings.empty}
    ></p>
  </div>`
}

@customElement('tb-conflict-dialog')
class ConflictDialog extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .sides {
        display: grid;
        grid-template-columns: repeat(2, minmax(0, 1fr));
        gap: 12px;
        margin-top: 4px;
      }
      .value {
        max-height: 240px;
        margin-top: 4px;
        padding: 8px 10px;
        overflow-y: auto;
        border: 1px solid var(--border);
        border-radius: var(--radius);
        background: var(--bg-subtle);
        overflow-wrap: anywhere;
        white-space: pre-wrap;
      }
    `,
  ]

  @property({ attribute: false }) differences: Difference[] = []
  @property({ attribute: false }) decided!: (choice: Choice) => void
  @property({ attribute: false }) choice?: Choice

  override render() {
    const button = (choice: Choice, text: string, kind = '') =>
      html`<button class=${kind} @click=${() => (this.choice = choice)}>${text}</button>`
    return html`<tb-dialog
      heading=${strings.heading}
      .open=${!this.choice}
      @close=${() => this.decided(this.choice ?? 'undecided')}
    >
      <div class="stack">
        <p class="muted">${strings.text}</p>
        ${this.differences.map(
          ({ name, theirs, mine }) =>
            html`<div>
              <h3>${name}</h3>
              <div class="sides">${side(strings.theirs, theirs)} ${side(strings.mine, mine)}</div>
            </div>`,
        )}
        <div class="row wrap">
          ${button('undecided', commonStrings.keepEditing, 'ghost')}
          <span class="spacer"></span>
          ${button('theirs', strings.useTheirs)} ${button('mine', strings.saveMine)}
        </div>
      </div>
    </tb-dialog>`
  }
}

/** Shows both people's values side by side, above the form, which keeps what was typed. */
export async function askWhichToKeep(differences: Difference[]): Promise<Choice> {
  const dialog = new ConflictDialog()
  const choice = await new Promise<Choice>((decided) => {
    document.body.append(Object.assign(dialog, { differences, decided }))
  })
  dialog.remove()
  return choice
}
