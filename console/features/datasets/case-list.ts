import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import type { CaseEdit, CasePage, CaseView, Check } from '../../../server/contract/cases.js'
import { api, ApiError, withQuery } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import { subscribe } from '../../platform/subscribe.js'
import '../../ui/dialog.js'
import { hasRole } from '../../platform/session.js'
import { patchLatest } from '../../ui/edits.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { emptyState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast, toastError } from '../../ui/toast.js'
import { createSubmission } from '../access/submission.js'
import './add-cases.js'
import { datasetPath } from './addresses.js'
import './case-editor.js'
import { resolveHolds, type HoldAction } from './case-hold.js'
import { importCases } from './case-import.js'
import { caseStrings } from './case-strings.js'
import { caseView } from './case-view.js'
import { announceChange } from './changed.js'
import { holdStrings } from './hold-strings.js'
import './hold-tools.js'
import { strings } from './strings.js'
import { caseStyles, checkStyles, panelStyles } from './styles.js'

type Dialog = 'write' | 'edit' | 'import' | 'acceptAll'

/** The working set of one dataset, its cases on hold, or its retired ones. */
@customElement('tb-case-list')
export class CaseList extends LitElement {
  static override styles = [sharedStyles, panelStyles, caseStyles, checkStyles]

  @property() name = ''
  @property({ type: Boolean }) retired = false
  @property({ type: Boolean }) onHold = false
  /** The id of a case to show alone. */
  @property() only = ''
  @state() private dialog?: Dialog
  @state() private edited?: CaseView
  private accepting = Promise.resolve()

  private readonly cases = new PagedList(this, async (cursor) => {
    if (this.only) return { items: await this.readOnlyCase() }
    const page = await api.get<CasePage>(this.path, {
      cursor,
      retired: this.retired || undefined,
      onHold: this.onHold || undefined,
    })
    return { items: page.cases, nextCursor: page.nextCursor }
  })

  private readonly importing = createSubmission(this, async (fields) => {
    const file = fields.get('file')
    if (file instanceof File) await this.finish(strings.added(await importCases(this.name, file)))
  })

  private readonly acceptingAll = createSubmission(this, async () => {
    const { accepted } = await api.post<{ accepted: number }>(`${this.path}/accept-checks`)
    await this.finish(caseStrings.accepted(accepted))
  })

  constructor() {
    super()
    // A label's change can put a case on hold, and a category's shows in its cases.
    for (const topic of ['datasets', 'labels', 'categories'] as const) {
      subscribe(this, () => onChanged(topic, () => void this.cases.reload()))
    }
  }

  override willUpdate(changed: PropertyValues) {
    if (changed.has('only')) void this.cases.restart()
  }

  private async readOnlyCase(): Promise<CaseView[]> {
    try {
      return [await api.get<CaseView>(`${this.path}/${encodeURIComponent(this.only)}`)]
    } catch (error) {
      if (error instanceof ApiError && error.code === 'case_not_found') return []
      throw error
    }
  }

  private get path() {
    return `${datasetPath(this.name)}/cases`
  }

  private changed() {
    announceChange(this)
    return this.cases.reload()
  }

  private show(dialog?: Dialog, edited?: CaseView) {
    this.dialog = dialog
    this.edited = edited
    this.importing.clear()
    this.acceptingAll.clear()
  }

  private finish(outcome: string) {
    this.show(undefined)
    toast(outcome)
    return this.changed()
  }

  private async resolveCase({ id }: CaseView, action: HoldAction) {
    const resolving = resolveHolds(this.name, { action, caseIds: [id] })
    await resolving.then((outcome) => this.finish(outcome), toastError)
  }

  private async removeCase({ id }: CaseView) {
    await api.delete(`${this.path}/${id}`).then(() => this.finish(strings.removed), toastError)
  }

  private async changeCase({ id }: CaseView, edit: CaseEdit) {
    const outcome = edit.retired ? caseStrings.retired : caseStrings.restored
    await api.patch(`${this.path}/${id}`, edit).then(() => this.finish(outcome), toastError)
  }

  /** One after another, since each sends the whole list of checks. */
  private accept({ id }: CaseView, check: Check) {
    const send = async () => {
      const saved = await patchLatest<CaseView>(`${this.path}/${id}`, ({ checks }) => {
        const accepted = checks.some(
          ({ type, value }) => type === check.type && value === check.value,
        )
        return { checks: accepted ? checks : [...checks, check] }
      })
      this.cases.items = this.cases.items?.map((other) => (other.id === id ? saved : other))
      void this.changed()
    }
    this.accepting = this.accepting.then(send).catch(toastError)
  }

  private renderTools() {
    if (this.only) {
      const address = withQuery('/datasets', { dataset: this.name })
      return html`<p class="alone"><a href=${address}>${caseStrings.showAll}</a></p>`
    }
    if (this.onHold) {
      if (!this.cases.items?.length) return nothing
      return html`<tb-hold-tools
        name=${this.name}
        @resolved=${() => this.changed()}
      ></tb-hold-tools>`
    }
    const tool = (dialog: Dialog) =>
      html`<button class="ghost" @click=${() => this.show(dialog)}>${caseStrings[dialog]}</button>`
    return html`<tb-add-cases
      ?hidden=${!hasRole('lead')}
      name=${this.name}
      @added=${() => this.changed()}
    >
      <div class="tools row wrap">
        ${this.cases.items?.length ? tool('acceptAll') : nothing} ${tool('import')} ${tool('write')}
      </div>
    </tb-add-cases>`
  }

  private renderDialog(dialog: Dialog) {
    if (dialog === 'import') {
      return html`<form class="stack" @submit=${this.importing.submit}>
        <label class="field"
          >${caseStrings.file}<input type="file" name="file" autofocus required
        /></label>
        <p class="hint">${caseStrings.importHint}</p>
        ${this.importing.notice()}
        <div class="row actions">${this.importing.button(caseStrings.startImport)}</div>
      </form>`
    }
    if (dialog === 'acceptAll') {
      return html`<form class="stack" @submit=${this.acceptingAll.submit}>
        <p>${caseStrings.acceptAllText}</p>
        ${this.acceptingAll.notice()}
        <div class="row actions">${this.acceptingAll.button(caseStrings.accept)}</div>
      </form>`
    }
    return html`<tb-case-editor
      name=${this.name}
      .case=${this.edited}
      @saved=${() => this.finish(caseStrings.saved)}
    ></tb-case-editor>`
  }

  private renderEmpty() {
    const icon = icons.document
    if (this.only) return emptyState({ icon, title: caseStrings.gone })
    if (this.onHold)
      return emptyState({ icon, title: holdStrings.none, text: holdStrings.noneText })
    return this.retired
      ? emptyState({ icon, title: caseStrings.noneRetired, text: caseStrings.noneRetiredText })
      : emptyState({ icon, title: strings.noCases, text: strings.noCasesText })
  }

  override render() {
    const { dialog } = this
    const row = (evalCase: CaseView) =>
      caseView(
        evalCase,
        {
          resolve: (action) => this.resolveCase(evalCase, action),
          remove: () => this.removeCase(evalCase),
          edit: () => this.show('edit', evalCase),
          change: (edit) => this.changeCase(evalCase, edit),
          accept: (check) => this.accept(evalCase, check),
        },
        { open: evalCase.id === this.only },
      )
    return html`${this.retired ? nothing : this.renderTools()}
      ${this.cases.render(
        (cases) => html`${repeat(cases, ({ id }) => id, row)}`,
        () => this.renderEmpty(),
      )}
      <tb-dialog
        class=${dialog === 'edit' || dialog === 'write' ? 'editing' : ''}
        heading=${dialog ? caseStrings[dialog] : ''}
        .open=${dialog !== undefined}
        @close=${() => this.show(undefined)}
      >
        ${dialog && this.renderDialog(dialog)}
      </tb-dialog>`
  }
}
