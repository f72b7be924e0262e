import { css, html, LitElement, nothing, type TemplateResult } from 'lit'
import { state } from 'lit/decorators.js'
import type { ChangeReply, ChangeInput } from '../../../../server/contract/taxonomy.js'
import { api } from '../../../platform/api.js'
import { formatList } from '../names.js'
import { throttle } from '../../../platform/throttle.js'
import { sharedStyles } from '../../../ui/styles.js'
import { toast } from '../../../ui/toast.js'
import { faultOf } from '../category-fields.js'
import { changeStrings } from './strings.js'

const CHANGES = '/api/v1/taxonomy/changes'
const PREVIEW_MS = 250

/** A form that shows a change's effect before it makes it. Fires `applied` with the change. */
export abstract class ChangeForm extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .choices {
        max-height: 260px;
        padding: 3px;
        overflow: auto;
      }
      .choices label {
        padding-block: 5px;
        overflow-wrap: anywhere;
      }
      .wide {
        gap: 20px;
        font-weight: 400;
      }
      .add {
        align-self: start;
      }
      [role='status']:empty {
        display: none;
      }
    `,
  ]

  @state() private effect?: ChangeReply['effect']
  @state() private fault = ''
  private saving = false
  private latestPreview = 0
  protected readonly previewSoon = throttle(PREVIEW_MS, () => this.preview())

  protected abstract readonly kind: ChangeInput['kind']
  /** Missing until enough is filled in. */
  protected abstract get change(): ChangeInput | undefined
  protected abstract renderFields(): TemplateResult | undefined

  protected get action(): string {
    return changeStrings.actions[this.kind]
  }

  override firstUpdated() {
    this.focus()
    this.previewSoon()
  }

  override focus() {
    this.renderRoot.querySelector<HTMLElement>('input, button')?.focus()
  }

  /** For a choice that makes the effect on show untrue. */
  protected forgetEffect() {
    this.latestPreview++
    this.effect = undefined
  }

  private async preview() {
    const { change } = this
    const thisPreview = ++this.latestPreview
    try {
      const reply = change && (await api.post<ChangeReply>(CHANGES, { change, preview: true }))
      if (thisPreview !== this.latestPreview) return
      this.effect = reply?.effect
      this.fault = ''
    } catch (error) {
      if (thisPreview === this.latestPreview) this.fault = faultOf(error)
    }
  }

  protected send(change: object): Promise<ChangeReply> {
    return api.post(CHANGES, { change })
  }

  private async apply(event: Event) {
    event.preventDefault()
    const { change } = this
    if (this.saving || !change) return
    if (!this.effect) return this.preview()
    this.saving = true
    try {
      const { version } = await this.send(change)
      if (version !== null) toast(changeStrings.saved(version))
      this.dispatchEvent(new CustomEvent('applied', { detail: change, bubbles: true }))
    } catch (error) {
      this.fault = faultOf(error)
    }
    this.saving = false
  }

  override render() {
    const { effect, fault } = this
    return html`<form
      class="stack"
      @input=${this.previewSoon}
      @submit=${(event: Event) => this.apply(event)}
    >
      <p class="muted">${changeStrings.explained[this.kind]}</p>
      ${this.renderFields()}
      <div role="status">${effect && !fault ? this.renderEffect(effect) : nothing}</div>
      ${fault && html`<p class="notice danger" role="alert">${fault}</p>`}
      <div class="row">
        <span class="spacer"></span>
        <button class="primary">${this.action}</button>
      </div>
    </form>`
  }

  private renderEffect({ labels, cases, created, changed }: ChangeReply['effect']) {
    const line = (title: string, text: string) =>
      text && html`<p><span class="muted">${title}</span> ${text}</p>`
    // An edit that changes nothing yet would read as a category with nothing in it.
    if (this.kind === 'edit' && changed.length === 0) return nothing
    const inBulk = this.kind === 'import' || this.kind === 'starter'
    if (inBulk && created.length + changed.length === 0) {
      return html`<p class="notice">${changeStrings.noChange}</p>`
    }
    return html`<div class="notice">
      ${line(changeStrings.affects, changeStrings.reach(labels, cases))}
      ${line(changeStrings.created, formatList(created))}
      ${inBulk ? line(changeStrings.changed, formatList(changed)) : nothing}
    </div>`
  }
}
