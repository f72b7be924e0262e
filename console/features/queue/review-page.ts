import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { LabelInput } from '../../../server/contract/labels.js'
import type { SavedQueue } from '../../../server/contract/saved-queues.js'
import { withQuery } from '../../platform/api.js'
import { onChanged, onPresence } from '../../platform/realtime.js'
import { getFilter, onNavigate } from '../../platform/router.js'
import { hasRole } from '../../platform/session.js'
import { listenForShortcuts } from '../../platform/shortcuts.js'
import { subscribe } from '../../platform/subscribe.js'
import { throttle } from '../../platform/throttle.js'
import '../../ui/dialog.js'
import { loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { toast, toastError } from '../../ui/toast.js'
import './draft-list.js'
import './earlier-labels.js'
import { emptyQueue, failedQueue } from './empty-screens.js'
import { flowStrings } from './flow-strings.js'
import { RESERVED_MS } from './holds.js'
import { keyHint } from './key-hint.js'
import { lossBar, lossText } from './lost-item.js'
import { onPendingChange, sendPending } from './pending-saves.js'
import './review-header.js'
import './save-status.js'
import { currentScope, readSavedQueues } from './scope.js'
import { similarStrings } from './similar-strings.js'
import { strings } from './strings.js'
import type { Subject } from './subject.js'
import { openVisit, type Visit } from './visit.js'
import type { Work } from './work.js'
import './workspace.js'
import type { Workspace } from './workspace.js'

const REFRESH_MS = 1000
/** No message comes when a lease runs out or the day turns. This also renews leases with no socket. */
const POLL_MS = 30_000

type Extras = Parameters<Workspace['save']>[1]

function queueLink() {
  const { queue, lane } = currentScope()
  const href = withQuery('/review', { environment: getFilter('environment'), queue, lane })
  return html`<a class="button ghost" href=${href}>${strings.backToQueue}</a>`
}

@customElement('tb-review')
export class ReviewPage extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        height: 100%;
      }
      code {
        white-space: nowrap;
      }
      .aside {
        padding: 6px 10px 6px 20px;
        border-radius: 0;
      }
    `,
  ]

  @state() private visit?: Visit
  @state() private queues?: SavedQueue[]
  @state() private listingLabels = false
  @query('tb-workspace') private workspace!: Workspace | null

  // What is on screen stays when a refresh fails, and the header shows a lost connection.
  private refresh = throttle(REFRESH_MS, () =>
    Promise.allSettled([this.visit?.refresh(), this.refreshQueues()]),
  )

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.beginVisit()))
    subscribe(this, () => onChanged('queue', this.refresh))
    subscribe(this, () => onChanged('labels', this.refresh))
    subscribe(this, () => onPresence(() => this.awaitFreedItems()))
    subscribe(this, () => onPendingChange(this.refresh))
    subscribe(this, () =>
      listenForShortcuts(() => [
        { key: 'u', run: () => this.undo() },
        { key: 'b', run: () => (this.listingLabels = true) },
      ]),
    )
    subscribe(this, () => {
      const poll = setInterval(this.refresh, POLL_MS)
      void sendPending()
      this.beginVisit()
      return () => {
        clearInterval(poll)
        this.endVisit()
      }
    })
  }

  /** Someone who leaves gives their items back, once a reload would have been over. */
  private awaitFreedItems() {
    const refreshIfEmpty = () => this.visit?.screen().is === 'empty' && this.refresh()
    setTimeout(refreshIfEmpty, RESERVED_MS + REFRESH_MS)
  }

  private endVisit() {
    this.visit?.close()
    this.visit = undefined
  }

  private beginVisit() {
    this.endVisit()
    if (location.pathname !== '/review') return
    this.visit = openVisit(currentScope(), getFilter('trace'), () => this.requestUpdate())
    this.refresh()
  }

  private async refreshQueues() {
    this.queues = await readSavedQueues()
  }

  /** Throws, and so leaves the form as it is, when the item is not this annotator's. */
  private finish(work: Work): boolean {
    const loss = this.visit?.loss()
    if (loss && work.kind !== 'skip') throw new Error(lossText(loss))
    return this.visit?.finish({ ...work, draft: this.workspace?.draft }) ?? false
  }

  private save({ item }: Subject, input: LabelInput, extras: Extras) {
    const { queue } = currentScope()
    if (!this.finish({ kind: 'label', traceId: input.traceId, input, queue, ...extras })) return
    if (extras.together?.length) toast(similarStrings.done(extras.together.length + 1))
    else if (!item) toast(strings.saved)
  }

  private dismiss({ item, view }: Subject) {
    if (this.finish({ kind: 'dismiss', traceId: view.traceId }) && !item)
      toast(flowStrings.dismissed)
  }

  private undo() {
    const report = (undone: boolean) =>
      toast(undone ? flowStrings.undone : flowStrings.nothingToUndo)
    this.visit?.undo().then(report, toastError)
  }

  private open(traceId: string) {
    this.listingLabels = false
    this.visit?.open(traceId).catch(toastError)
  }

  private workspaceOf(subject: Subject) {
    const { traceId } = subject.view
    const { item } = subject
    const canDismiss = item || (subject.view.question && hasRole('lead'))
    return html`<tb-workspace
      .subject=${subject}
      .save=${(input: LabelInput, extras: Extras) => this.save(subject, input, extras)}
      .skip=${item && (() => this.finish({ kind: 'skip', traceId }))}
      .dismiss=${canDismiss ? () => this.dismiss(subject) : undefined}
      .ask=${item && ((question: string) => this.finish({ kind: 'ask', traceId, question }))}
      .openTurn=${(turn: string) => this.open(turn)}
    ></tb-workspace>`
  }

  private asideBar(visit: Visit) {
    const holds = visit.holdsItem()
    return html`<div class="aside notice row">
      <span class="spacer">${holds ? flowStrings.aside : nothing}</span>
      <button @click=${() => visit.closeAside()}>
        ${holds || visit.given ? flowStrings.backToItem : strings.backToQueue}
      </button>
    </div>`
  }

  private content(visit: Visit) {
    const screen = visit.screen()
    if (screen.is === 'open') return keyed(visit.restored(), this.workspaceOf(screen.subject))
    if (screen.is === 'failed') return failedQueue(screen.error, () => visit.refresh())
    const counts = visit.counts()
    return screen.is === 'empty' && counts ? emptyQueue(counts) : loadingState()
  }

  private labelsDialog() {
    const labels = html`<tb-earlier-labels
      @choose=${({ detail }: CustomEvent<string>) => this.open(detail)}
    ></tb-earlier-labels>`
    return html`<tb-dialog
      heading=${flowStrings.earlier}
      .open=${this.listingLabels}
      @close=${() => (this.listingLabels = false)}
      >${this.listingLabels ? labels : nothing}</tb-dialog
    >`
  }

  override render() {
    const { visit } = this
    if (!visit) return nothing
    const screen = visit.screen()
    const traceId = screen.is === 'open' ? screen.subject.view.traceId : undefined
    const loss = visit.loss()
    return html`
      <tb-review-header
        .counts=${visit.counts()}
        .scope=${currentScope()}
        .queues=${this.queues}
        .traceId=${traceId}
      >
        ${visit.given ? queueLink() : nothing}
        <tb-draft-list .traceId=${traceId}></tb-draft-list>
        ${visit.canUndo() ? html`<button class="ghost" @click=${() => this.undo()}>${flowStrings.undo}${keyHint('U')}</button>` : nothing}
        <button class="ghost" @click=${() => (this.listingLabels = true)}>
          ${flowStrings.earlier}${keyHint('B')}
        </button>
      </tb-review-header>
      <tb-save-status
        @reopen=${({ detail }: CustomEvent<Work>) => visit.reopen(detail).catch(toastError)}
      ></tb-save-status>
      ${visit.isAside() ? this.asideBar(visit) : nothing} ${loss && lossBar(visit, loss)}
      ${this.content(visit)} ${this.labelsDialog()}
    `
  }
}
