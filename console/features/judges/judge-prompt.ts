import { html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { JudgeDetail, JudgeVersion } from '../../../server/contract/judges.js'
import { api } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { hasRole } from '../../platform/session.js'
import { sendEdit } from '../../ui/edits.js'
import { select } from '../../ui/select.js'
import { toast } from '../../ui/toast.js'
import { createPrompt } from '../access/prompt.js'
import { section } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'
import { judgePath, traceAddress } from './judge-data.js'
import { strings } from './strings.js'
import { judgeStyles } from './styles.js'

function examplesView({ examples }: JudgeVersion) {
  return [true, false].map((side) => {
    const links = examples
      .filter(({ fails }) => fails === side)
      .map(
        ({ traceId }) =>
          html`<a class="mono truncate" href=${traceAddress(traceId)}>${traceId}</a>`,
      )
    return html`<p class="row examples" ?hidden=${links.length === 0}>
      <span class="hint">${side ? strings.failingExamples : strings.otherExamples}</span>${links}
    </p>`
  })
}

/** A judge's versions. Saving an older one makes it the newest. */
@customElement('tb-judge-prompt')
export class JudgePrompt extends LitElement {
  static override styles = judgeStyles

  @property({ attribute: false }) judge!: JudgeDetail
  /** Once set, someone else's new version does not replace what is being typed. */
  @state() private chosen?: number
  /** The newest version when typing began. */
  private start?: JudgeVersion
  private prompt = createPrompt(this)
  private form = createSubmission(this, async (fields) => {
    const instructions = textOf(fields, 'instructions').trim()
    if (instructions === this.judge.versions[0]?.instructions) throw new Error(strings.unchanged)
    await this.addVersion(instructions)
  })

  private async addVersion(instructions?: string) {
    const start = this.start ?? this.judge.versions[0] ?? {}
    const edit = { start, change: { instructions }, names: { instructions: strings.prompt } }
    await sendEdit(edit, (was) =>
      api.post(`${judgePath(this.judge.id)}/versions`, { instructions, was }),
    )
    this.start = undefined
    this.chosen = undefined
    this.form.clear()
    toast(strings.saved)
    this.dispatchEvent(new Event('changed', { bubbles: true, composed: true }))
  }

  private redraftButton() {
    const [action, text] =
      this.judge.kind === 'category'
        ? [strings.redraft, strings.redraftText]
        : [strings.restore, strings.restoreText]
    const ask = () =>
      this.prompt.ask({
        heading: action,
        content: () => html`<p>${text}</p>`,
        action,
        send: () => this.addVersion(),
      })
    return html`<button type="button" class="ghost" @click=${ask}>${action}</button>`
  }

  private versionChoice(shown: JudgeVersion) {
    const nameOf = (number: number) =>
      strings.version(number) + (number === this.judge.version ? ` (${strings.inUse})` : '')
    return html`<div class="row">
      ${select({
        label: strings.versions,
        options: this.judge.versions.map(({ number }) => [String(number), nameOf(number)]),
        value: String(shown.number),
        onChange: (number) => (this.chosen = Number(number)),
      })}
      <span class="hint">${shown.author} · ${formatDateTime(shown.createdAt)}</span>
    </div>`
  }

  private onInput(shown: JudgeVersion) {
    this.chosen = shown.number
    this.start ??= this.judge.versions[0]
  }

  private editor(shown: JudgeVersion) {
    const mayEdit = hasRole('lead')
    const text = html`<textarea
      name="instructions"
      rows="10"
      required
      maxlength="8000"
      aria-label=${strings.prompt}
      ?readonly=${!mayEdit}
      .value=${shown.instructions}
      @input=${() => this.onInput(shown)}
    ></textarea>`
    return html`<form class="stack" @submit=${this.form.submit}>
      ${this.versionChoice(shown)} ${keyed(shown.number, text)} ${examplesView(shown)}
      ${this.form.notice()}
      <div class="row" ?hidden=${!mayEdit}>
        ${this.form.button(strings.saveVersion, '')} ${this.redraftButton()}
      </div>
    </form>`
  }

  override render() {
    const { versions } = this.judge
    const shown = versions.find(({ number }) => number === this.chosen) ?? versions[0]
    if (!shown) return nothing
    return [section(strings.prompt, strings.promptText, this.editor(shown)), this.prompt.render()]
  }
}
