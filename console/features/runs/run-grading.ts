import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type {
  Grade,
  GradingPage,
  SavedGrade,
  StoredRun,
} from '../../../server/contract/stored-runs.js'
import { api, ApiError, messageOf } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { listenForShortcuts, repeatable } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { sendEdit, type FieldNames } from '../../ui/edits.js'
import { icons } from '../../ui/icons.js'
import { emptyState, errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { tabs, tabStyles } from '../../ui/tabs.js'
import { toastError } from '../../ui/toast.js'
import { keyHint } from '../queue/key-hint.js'
import { agreementOf, gradingAddress } from './grade-links.js'
import { gradeStrings } from './grade-strings.js'
import { gradingItemView, gradingStyles, type GradingItem } from './grading-item.js'
import { describeGrade } from './result-view.js'
import { nameOf, RUNS, tally } from './run-facts.js'
import { strings } from './strings.js'
import { factStyles, resultStyles } from './styles.js'

type Verdict = Grade['verdict']

const LISTS = ['unchecked', 'judged', 'graded'] as const
const NAMES: FieldNames = { grade: [gradeStrings.grade, describeGrade] }

/** A run's answers, one at a time. A graded answer keeps its place, so that one can go back to it. */
@customElement('tb-run-grading')
export class RunGrading extends LitElement {
  static override styles = [sharedStyles, tabStyles, factStyles, resultStyles, gradingStyles]

  @property() run = ''
  @property() show = 'unchecked'
  /** To grade this case alone. */
  @property() caseId = ''

  @state() private stored?: StoredRun
  @state() private items: GradingItem[] = []
  @state() private at = 0
  @state() private problem?: unknown
  @state() private history: { at: number; before?: Grade; after?: Grade }[] = []
  private total = 0
  private nextCursor: string | null = null
  private busy = false

  constructor() {
    super()
    subscribe(this, () =>
      listenForShortcuts(() => [
        { key: 'p', run: () => this.grade('pass') },
        { key: 'f', run: () => this.grade('fail') },
        { key: 'u', run: () => this.undo() },
        ...['s', 'j'].map((key) => repeatable({ key, run: () => this.move(1) })),
        ...['b', 'k'].map((key) => repeatable({ key, run: () => this.move(-1) })),
      ]),
    )
  }

  override firstUpdated() {
    void this.attempt(() => this.readMore())
  }

  override updated(changed: PropertyValues) {
    // The last answer may have been read to its end.
    if (changed.get('at') !== undefined) this.scrollIntoView({ block: 'start' })
  }

  /** One action at a time, so that a key never lands on an answer that is not yet shown. */
  private async attempt(action: () => Promise<void>) {
    if (this.busy) return
    this.busy = true
    this.problem = undefined
    try {
      await action()
    } catch (error) {
      this.problem = error
    } finally {
      this.busy = false
    }
  }

  private async read(query: { caseId?: string; cursor?: string | null }) {
    const path = `${RUNS}/${encodeURIComponent(this.run)}/grading`
    const page = await api.get<GradingPage>(path, { show: this.show, ...query })
    this.stored = page.run
    return page
  }

  private async readMore() {
    const page = await this.read({ caseId: this.caseId, cursor: this.nextCursor })
    if (this.items.length === 0) this.total = page.total
    this.items = [...this.items, ...page.items]
    this.nextCursor = page.nextCursor
  }

  private async readAgain(item: GradingItem) {
    const { items } = await this.read({ caseId: item.result.caseId })
    const fresh = items[0] ?? { ...item, case: null }
    this.items = this.items.map((other) => (other === item ? fresh : other))
  }

  private async goTo(at: number) {
    if (at >= this.items.length && this.nextCursor) await this.readMore()
    const last = this.caseId ? 0 : this.items.length
    this.at = Math.max(0, Math.min(at, last))
  }

  private move(step: number) {
    return this.attempt(() => this.goTo(this.at + step))
  }

  /** Gives nothing when the person keeps someone else's grade instead. */
  private async save(item: GradingItem, verdict: Verdict | null, seen?: Grade) {
    const path = `${RUNS}/${encodeURIComponent(this.run)}/grades`
    const body = { caseId: item.result.caseId, verdict, against: item.case?.standard }
    const edit = { start: { grade: seen }, change: { grade: verdict && { verdict } }, names: NAMES }
    try {
      const saved = await sendEdit(edit, (was) => api.put<SavedGrade>(path, { ...body, was }))
      if (saved?.dropped) toastError(gradeStrings.dropped(saved.dropped))
      return saved
    } catch (error) {
      if (error instanceof ApiError && error.code === 'case_changed') await this.readAgain(item)
      throw error
    }
  }

  private grade(verdict: Verdict | null) {
    return this.attempt(async () => {
      const { at } = this
      const item = this.items[at]
      if (!item?.case || !hasRole('lead')) return
      const before = item.result.grade
      if (before?.verdict !== verdict) {
        const saved = await this.save(item, verdict, before)
        if (saved) this.history = [...this.history, { at, before, after: saved.grade ?? undefined }]
        await this.readAgain(item)
      }
      if (verdict) await this.goTo(at + 1)
    })
  }

  private undo() {
    return this.attempt(async () => {
      const last = this.history.at(-1)
      const item = last && this.items[last.at]
      if (!item) return
      this.at = last.at
      await this.save(item, last.before?.verdict ?? null, last.after)
      this.history = this.history.slice(0, -1)
      await this.readAgain(item)
    })
  }

  override render() {
    const { stored, problem, at } = this
    if (!stored) {
      const retry = () => this.attempt(() => this.readMore())
      return problem ? errorState(problem, retry) : loadingState()
    }
    const item = this.items[at]
    const lists = LISTS.map((list) => ({
      title: gradeStrings.lists[list],
      href: gradingAddress(this.run, list),
      current: list === this.show && !this.caseId,
    }))
    return html`<div class="filters row wrap">
        <h2 class="truncate">${nameOf(stored)}</h2>
        ${tabs(gradeStrings.title, lists)} ${agreementOf(stored)} ${tally(stored)}
      </div>
      ${this.renderControls(item)}
      ${item ? keyed(item.result.caseId, gradingItemView(item)) : this.renderEnd()}`
  }

  private renderEnd() {
    return emptyState({
      icon: icons.check,
      title: gradeStrings.end,
      text: gradeStrings.endText,
      action: html`<a class="button primary" href=${gradingAddress()}>${gradeStrings.back}</a>`,
    })
  }

  private renderControls(item?: GradingItem) {
    if (this.items.length === 0) return nothing
    const { at, total, problem } = this
    const grade = item?.result.grade
    const mayGrade = Boolean(item?.case) && hasRole('lead')
    const verdictButton = (verdict: Verdict, icon: unknown, key: string) =>
      html`<button
        class="give ${verdict}"
        aria-pressed=${grade?.verdict === verdict}
        ?disabled=${!mayGrade}
        @click=${() => this.grade(verdict)}
      >
        ${icon}${strings.statuses[verdict]}${keyHint(key)}
      </button>`
    const moveButton = (step: number, text: string, key: string, disabled: boolean) =>
      html`<button
        class="ghost"
        data-repeatable
        ?hidden=${Boolean(this.caseId)}
        ?disabled=${disabled}
        @click=${() => this.move(step)}
      >
        ${text}${keyHint(key)}
      </button>`
    return html`<div class="controls row wrap">
      ${verdictButton('pass', icons.check, 'P')} ${verdictButton('fail', icons.close, 'F')}
      <button class="ghost" ?disabled=${this.history.length === 0} @click=${() => this.undo()}>
        ${gradeStrings.undo}${keyHint('U')}
      </button>
      <button class="ghost" ?hidden=${!grade || !mayGrade} @click=${() => this.grade(null)}>
        ${gradeStrings.takeBack}
      </button>
      <span class="spacer"></span>
      <span class="muted" role="status">
        ${item && !this.caseId ? gradeStrings.place(at + 1, Math.max(total, at + 1)) : nothing}
      </span>
      ${moveButton(-1, gradeStrings.previous, 'B', at === 0)}
      ${moveButton(1, gradeStrings.next, 'S', !item)}
      ${problem ? html`<p class="notice danger" role="alert">${messageOf(problem)}</p>` : nothing}
    </div>`
  }
}
