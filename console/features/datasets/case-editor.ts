import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { CaseView } from '../../../server/contract/cases.js'
import { api } from '../../platform/api.js'
import { patchEdit, type FieldNames } from '../../ui/edits.js'
import { select } from '../../ui/select.js'
import { commonStrings } from '../../ui/strings.js'
import { sharedStyles } from '../../ui/styles.js'
import { createSubmission } from '../access/submission.js'
import { callStrings } from '../traces/call-text.js'
import { datasetPath } from './addresses.js'
import { correctCallEditor } from './case-call.js'
import { checksEditor } from './case-checks.js'
import { boundTo, contentOf, draftOf, editOf, type Draft } from './case-draft.js'
import { caseStrings } from './case-strings.js'
import { documentText, messageText, toolText } from './case-text.js'
import { checkbox } from './fields.js'
import { strings } from './strings.js'
import { checkStyles } from './styles.js'

const editorStyles = css`
  textarea {
    field-sizing: content;
    max-height: 200px;
  }
  .answers {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(260px, 1fr));
    align-items: start;
    gap: 12px;
  }
  .list {
    display: grid;
    gap: 6px;
  }
  .part,
  .check-fields {
    display: grid;
    grid-template-columns: 136px minmax(0, 1fr) auto;
    align-items: start;
    gap: 8px;
  }
  .check-fields textarea {
    padding-block: 4px;
  }
  .check-fields .arguments {
    grid-column: 2;
  }
  .part {
    grid-template-columns: 100px minmax(0, 1fr);
    padding: 6px 10px;
    border-radius: var(--radius);
    background: var(--bg-subtle);
  }
  .part p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    overflow-wrap: anywhere;
  }
  .part:not(:has(:checked)) p {
    color: var(--text-muted);
    text-decoration: line-through;
  }
  footer {
    position: sticky;
    bottom: -20px;
    margin-bottom: -20px;
    padding-block: 12px;
    border-top: 1px solid var(--border);
    background: var(--bg-raised);
  }
`

const NAMES: FieldNames = {
  input: [
    strings.question,
    (messages: CaseView['input']) => messages.map(({ content }) => content),
  ],
  verdict: [strings.verdict, (verdict: 'pass' | 'fail') => strings.verdicts[verdict]],
  correction: strings.correction,
  correctCall: callStrings.correctCall,
  note: strings.note,
  critical: caseStrings.critical,
  checks: caseStrings.checks,
  documents: strings.document,
  toolResults: strings.roles.tool,
}

/** Edits `case`, or writes a new one when there is none. Fires `saved`. */
@customElement('tb-case-editor')
export class CaseEditor extends LitElement {
  static override styles = [sharedStyles, checkStyles, editorStyles]

  @property() name = ''
  @property({ attribute: false }) case?: CaseView
  @state() private draft = draftOf()

  private readonly saving = createSubmission(this, async () => {
    const path = `${datasetPath(this.name)}/cases`
    const content = contentOf(this.draft)
    if (content.input.length === 0) throw new Error(caseStrings.noInput)
    if (this.case) {
      const edit = { start: this.case, change: editOf(this.case, this.draft), names: NAMES }
      await patchEdit<object>(`${path}/${this.case.id}`, edit)
    } else {
      const { correctCall: _none, ...written } = content
      await api.post(`${path}/import`, { cases: [written] })
    }
    this.dispatchEvent(new Event('saved'))
  })

  override willUpdate(changed: Map<string, unknown>) {
    if (changed.has('case')) this.draft = draftOf(this.case)
  }

  private change(edit: Partial<Draft>) {
    this.draft = { ...this.draft, ...edit }
  }

  private keep(parts: object[], kept: boolean) {
    const others = [...this.draft.dropped].filter((part) => !parts.includes(part))
    this.change({ dropped: new Set(kept ? others : [...others, ...parts]) })
  }

  private textField(label: string, field: 'question' | 'answer' | 'correction' | 'note') {
    const edit = ({ target }: { target: HTMLTextAreaElement }) =>
      this.change({ [field]: target.value || null })
    return html`<label class="field"
      >${label}<textarea .value=${this.draft[field] ?? ''} @input=${edit}></textarea>
    </label>`
  }

  private renderContext() {
    const { earlier, toolResults, documents, dropped } = this.draft
    if (earlier.length + toolResults.length + documents.length === 0) return nothing
    const row = (title: string, text: string, parts: object[]) =>
      html`<div class="part" role="group" aria-label=${title}>
        ${checkbox(title, !parts.some((part) => dropped.has(part)), (kept) => this.keep(parts, kept))}
        <p title=${text}>${text}</p>
      </div>`
    return html`<section class="list">
      <div>
        <h3>${caseStrings.context}</h3>
        <p class="hint">${caseStrings.contextHint}</p>
      </div>
      ${earlier.map((turn) => row(strings.roles[turn.role], messageText(turn), boundTo(turn, earlier)))}
      ${toolResults.map((tool) => row(strings.roles.tool, toolText(tool), [tool]))}
      ${documents.map((document) => row(strings.document, documentText(document), [document]))}
    </section>`
  }

  private renderCorrectCall() {
    if (!this.case?.correctCall && !this.case?.failingStep) return nothing
    return correctCallEditor(this.draft.correctCall, (correctCall) => this.change({ correctCall }))
  }

  private renderVerdict() {
    return select({
      label: strings.verdict,
      options: [
        ['fail', strings.verdicts.fail],
        ['pass', strings.verdicts.pass],
      ],
      value: this.draft.verdict,
      onChange: (verdict) => this.change({ verdict: verdict === 'pass' ? 'pass' : 'fail' }),
    })
  }

  override render() {
    const { verdict, critical, checks } = this.draft
    return html`<form class="stack" @submit=${this.saving.submit}>
      ${this.renderContext()} ${this.textField(strings.question, 'question')}
      <div class="answers">
        ${this.textField(strings.answers[verdict], 'answer')}
        ${verdict === 'fail' || this.case?.correction ? this.textField(strings.correction, 'correction') : nothing}
      </div>
      ${this.renderCorrectCall()}
      ${checksEditor(checks, this.case?.proposedChecks ?? [], (edited) => this.change({ checks: edited }))}
      ${this.textField(strings.note, 'note')}
      <footer class="stack">
        ${this.saving.notice()}
        <div class="row">
          ${this.case ? nothing : this.renderVerdict()}
          ${checkbox(caseStrings.critical, critical, (ticked) => this.change({ critical: ticked }))}
          <span class="spacer"></span>
          ${this.saving.button(commonStrings.save)}
        </div>
      </footer>
    </form>`
  }
}
