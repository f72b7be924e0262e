import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import type { LabelInput, Verdict } from '../../../server/contract/labels.js'
import { messageOf } from '../../platform/api.js'
import { SUBMIT_KEYS, type Shortcut } from '../../platform/shortcuts.js'
import '../../ui/dialog.js'
import { commonStrings } from '../../ui/strings.js'
import { sharedStyles } from '../../ui/styles.js'
import './category-picker.js'
import type { CategoryPicker } from './category-picker.js'
import {
  changedCall,
  draftFor,
  dropDraft,
  dropOldDrafts,
  keepDraft,
  labelOf,
  unmadeCategories,
  type Draft,
} from './draft.js'
import { flaggedCall } from './form/call-draft.js'
import { callView, correctButton } from './form/call-view.js'
import { correctionView } from './form/correction-view.js'
import './form/guidelines.js'
import { markList, type Marks } from './form/mark-list.js'
import './form/note-box.js'
import type { NoteBox } from './form/note-box.js'
import './form/save-options.js'
import type { SaveOptions } from './form/save-options.js'
import { formStrings } from './form/strings.js'
import { verdictButtons } from './form/verdict-buttons.js'
import { keyHint } from './key-hint.js'
import { labelFormStyles } from './label-form-styles.js'
import './similar-items.js'
import { similarStrings } from './similar-strings.js'
import { strings } from './strings.js'
import { filedByOthers, type Subject } from './subject.js'
import type { SaveExtras } from './work.js'

/** Fires `draft` whenever the draft changes or another subject's is loaded. */
@customElement('tb-label-form')
export class LabelForm extends LitElement {
  static override styles = [sharedStyles, labelFormStyles]

  @property({ attribute: false }) subject!: Subject
  /** When one of these rejects, the form stays as it is. */
  @property({ attribute: false }) save!: (label: LabelInput, extras: SaveExtras) => unknown
  @property({ attribute: false }) skip?: () => unknown
  @property({ attribute: false }) dismiss?: () => unknown
  @property({ attribute: false }) ask?: (question: string) => unknown

  @state() private draft!: Draft
  @state() private problem = ''
  @state() private busy = false
  @state() private comparing = false

  @query('.fields') private fields!: HTMLElement
  @query('tb-note-box') private noteBox!: NoteBox
  @query('#correction') private correctionBox!: HTMLTextAreaElement | null
  @query('.call input') private toolBox!: HTMLInputElement | null
  @query('tb-category-picker') private picker!: CategoryPicker
  @query('tb-save-options') private options!: SaveOptions

  override connectedCallback() {
    super.connectedCallback()
    dropOldDrafts()
  }

  override willUpdate(changed: PropertyValues<this>) {
    if (!changed.has('subject')) return
    const before = changed.get('subject')
    const { view, label } = this.subject
    const sameTrace = before?.view.traceId === view.traceId
    if (sameTrace && before.label === label && before.view.erased === view.erased) return
    if (this.hasUpdated) this.fields.scrollTo(0, 0)
    this.draft = draftFor(this.subject)
    this.problem = ''
    this.comparing = false
  }

  override updated(changed: PropertyValues) {
    if (changed.has('draft')) this.dispatchEvent(new CustomEvent('draft', { detail: this.draft }))
  }

  async showSimilar() {
    this.comparing = await this.picker.finishSearch()
  }

  get shortcuts(): Shortcut[] {
    if (this.busy || !this.hasUpdated) return []
    return [
      { key: 'p', run: () => this.pass() },
      { key: 'f', run: () => this.fail() },
      { key: 's', run: () => this.skipItem() },
      { key: 'd', run: () => this.dismissItem() },
      { key: 'q', run: () => this.askLead() },
      { key: 'c', run: () => (this.offeredCall ? this.correctCall() : this.correct()) },
      { key: 'enter', run: () => this.submit() },
      ...this.picker.shortcuts,
      ...this.options.shortcuts,
    ]
  }

  /** Saying what is wrong implies a fail, unless a verdict was chosen. */
  edit(change: Partial<Draft>) {
    const draft = { ...this.draft, ...change }
    // A copy of the call that was flagged must not become the right call for another step.
    if ('failingStep' in change) draft.correctCall = changedCall(this.subject.view, this.draft)
    if (!draft.asking && !('verdict' in change)) draft.verdict ??= 'fail'
    this.draft = draft
    this.problem = keepDraft(this.subject, draft) ? '' : formStrings.draftNotKept
  }

  private async attempt(action: () => unknown) {
    if (this.busy) return
    this.busy = true
    try {
      await action()
    } catch (error) {
      this.problem = strings.notSaved(messageOf(error))
    } finally {
      this.busy = false
    }
  }

  /** The draft goes only once `action` has taken the work over. */
  private async handOver(action: () => unknown) {
    const { subject } = this
    await action()
    dropDraft(subject)
  }

  private submit() {
    if (this.asking) return this.askLead()
    const { traceId } = this.subject.view
    return this.attempt(async () => {
      if (!(await this.picker.finishSearch()) || traceId !== this.subject.view.traceId) return
      const { verdict } = this.draft
      this.problem = verdict ? '' : strings.chooseVerdict
      if (verdict) await this.saveDraft(verdict, [])
    })
  }

  private async saveDraft(verdict: Verdict, together: string[]) {
    const { datasetName: dataset, closeConversation } = this.options
    const label = { ...labelOf(this.subject, this.draft, verdict), closeConversation }
    const newCategories = unmadeCategories(this.draft, verdict)
    await this.handOver(() => this.save(label, { dataset, together, newCategories }))
    this.comparing = false
  }

  private get asking(): boolean {
    return this.draft.asking && this.ask !== undefined
  }

  private async skipItem() {
    if (this.skip) await this.attempt(this.skip)
  }

  private async dismissItem() {
    const { dismiss } = this
    if (dismiss) await this.attempt(() => this.handOver(dismiss))
  }

  /** The note is the question. Without one, the note box asks for it. */
  private async askLead() {
    const { ask, asking } = this
    if (!ask) return
    const question = this.draft.note.trim()
    if (question) return this.attempt(() => this.handOver(() => ask(question)))
    this.edit({ asking: true, verdict: null })
    if (asking) this.problem = formStrings.writeQuestion
    this.noteBox.focus()
  }

  private similarDialog() {
    const items = html`<tb-similar-items
      .traceId=${this.subject.view.traceId}
      .draft=${this.draft}
      .edit=${(change: Partial<Draft>) => this.edit(change)}
      .apply=${(verdict: Verdict, others: string[]) => this.saveDraft(verdict, others)}
    ></tb-similar-items>`
    return html`<tb-dialog
      heading=${similarStrings.title}
      .open=${this.comparing}
      @close=${() => (this.comparing = false)}
      >${this.comparing ? items : nothing}</tb-dialog
    >`
  }

  private async pass() {
    if (this.busy) return
    this.edit({ verdict: 'pass', categoryIds: [], newCategories: [], asking: false })
    await this.attempt(() => this.saveDraft('pass', []))
  }

  private fail() {
    this.edit({ verdict: 'fail', asking: false })
    this.noteBox.focus()
  }

  private async correct() {
    void this.picker.finishSearch()
    this.edit({ correction: this.draft.correction ?? this.subject.view.trace?.answer ?? '' })
    await this.updateComplete
    this.correctionBox?.focus()
    this.correctionBox?.scrollIntoView({ block: 'center' })
  }

  /** The flagged call, until the annotator starts to correct it. */
  private get offeredCall() {
    const { correctCall, failingStep } = this.draft
    return correctCall ? undefined : flaggedCall(this.subject.view.trace, failingStep)
  }

  private async correctCall() {
    void this.picker.finishSearch()
    this.edit({ correctCall: this.offeredCall })
    await this.updateComplete
    this.toolBox?.focus()
    this.toolBox?.select()
    this.toolBox?.scrollIntoView({ block: 'center' })
  }

  private call() {
    const { correctCall } = this.draft
    if (this.offeredCall)
      return correctButton(formStrings.correctCall, true, () => this.correctCall())
    if (!correctCall) return nothing
    return callView(this.subject.view.trace, correctCall, (call) =>
      this.edit({ correctCall: call }),
    )
  }

  private correction() {
    const { correction } = this.draft
    if (correction === null)
      return correctButton(strings.correct, !this.offeredCall, () => this.correct())
    const answer = this.subject.view.trace?.answer
    return correctionView(answer, correction, (text) => this.edit({ correction: text }))
  }

  private exits() {
    const exit = (text: string, key: string, run: () => unknown, hint?: string) =>
      html`<button class="minor ghost" title=${hint ?? nothing} @click=${run}>
        ${text}${keyHint(key)}
      </button>`
    const leaveQuestion = () => this.edit({ asking: false, verdict: null })
    const asking = this.asking
      ? html`<button class="minor ghost" @click=${leaveQuestion}>${commonStrings.cancel}</button>`
      : exit(formStrings.ask, 'Q', () => this.askLead())
    return html`<div class="exits row">
      ${this.skip && exit(strings.skip, 'S', () => this.skipItem(), formStrings.skipHint)}
      ${this.dismiss && exit(formStrings.dismiss, 'D', () => this.dismissItem(), formStrings.dismissHint)}
      ${this.ask && asking}
    </div>`
  }

  override render() {
    const { draft, subject, asking } = this
    const saveText = subject.item ? strings.saveAndNext : strings.save
    return html`<section aria-label=${strings.label} aria-busy=${this.busy}>
        <div class="fields stack">
          ${subject.label ? html`<p class="notice small">${strings.revising}</p>` : nothing}
          ${verdictButtons(draft.verdict, { pass: () => this.pass(), fail: () => this.fail() })}
          <tb-note-box
            .value=${draft.note}
            .asking=${asking}
            @note=${({ detail }: CustomEvent<string>) => this.edit({ note: detail })}
          ></tb-note-box>
          ${markList(subject.view, draft, (change: Partial<Marks>) => this.edit(change))}
          <tb-category-picker
            .traceId=${subject.view.traceId}
            .note=${asking || draft.verdict === 'pass' ? '' : draft.note}
            .chosen=${draft.categoryIds}
            .filed=${filedByOthers(subject)}
            .unmade=${draft.newCategories ?? []}
            @pick=${({ detail }: CustomEvent<Partial<Draft>>) => this.edit({ verdict: 'fail', asking: false, ...detail })}
            @searched=${() => this.noteBox.focus()}
          ></tb-category-picker>
          ${this.call()} ${this.correction()}
          <tb-guidelines></tb-guidelines>
        </div>
        <div class="saving stack">
          ${this.problem && html`<p class="notice danger" role="alert">${this.problem}</p>`}
          <tb-save-options .view=${subject.view} ?hidden=${asking}></tb-save-options>
          <button class="primary" @click=${() => this.submit()}>
            ${asking ? formStrings.sendQuestion : saveText}${keyHint(SUBMIT_KEYS)}
          </button>
          ${this.exits()}
        </div>
      </section>
      ${this.similarDialog()}`
  }
}
