import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { repeat } from 'lit/directives/repeat.js'
import type { Message } from '../../../server/contract/messages.js'
import type { HistoryPage, Step, TraceView } from '../../../server/contract/traces.js'
import { api, messageOf } from '../../platform/api.js'
import { tracePath } from './addresses.js'
import { fold } from './fold.js'
import { modelText, turn, typedText } from './message-view.js'
import { preview, reasoningView, stepView } from './step-view.js'
import { strings } from './strings.js'

const ENTRIES_A_FRAME = 8

interface Entry {
  role: Message['role']
  content: string
  reasoning?: string
  steps: Step[]
}

/** Puts each tool result with its call, and a run of calls with the words before it. */
function entriesOf(history: Message[]): Entry[] {
  const entries: Entry[] = []
  for (const { role, content, reasoning, toolCalls = [], toolCallId, name = '' } of history) {
    const last = entries.at(-1)
    const steps = toolCalls.map((call): Step => ({
      kind: 'tool',
      name: call.name,
      input: call.arguments,
      callId: call.id,
    }))
    if (role === 'tool') {
      const call = last?.steps.find(
        (step) => step.output === undefined && step.callId === toolCallId,
      )
      if (call) call.output = content
      else entries.push({ role, content: '', steps: [{ kind: 'tool', name, output: content }] })
    } else if (!content && !reasoning && role === last?.role) {
      last.steps.push(...steps)
    } else {
      entries.push({ role, content, reasoning, steps })
    }
  }
  return entries
}

function entryView({ role, content, reasoning, steps }: Entry): TemplateResult {
  if (role === 'user') return turn(role, typedText(content))
  return turn(role, [
    reasoningView(reasoning),
    content && modelText(content),
    steps.map((step) => stepView(step)),
  ])
}

/** Earlier turns. The nearest come at once, and the rest fill in above them frame by frame. */
@customElement('tb-history')
export class EarlierTurns extends LitElement {
  @property({ attribute: false }) trace!: TraceView
  @state() private messages: Message[] = []
  @state() private cursor: string | null = null
  @state() private failure = ''
  @state() private count = ENTRIES_A_FRAME
  private entries: Entry[] = []
  private frame = 0

  override createRenderRoot() {
    return this
  }

  override willUpdate(changed: PropertyValues) {
    const before = changed.get('trace') as TraceView | undefined
    // The same trace, read again, keeps the earlier messages that were fetched.
    const isExtended = before?.id === this.trace.id && this.cursor !== before.historyCursor
    if (changed.has('trace') && !(isExtended && this.trace.historyCursor)) {
      this.messages = this.trace.history
      this.cursor = this.trace.historyCursor
    }
    if (changed.has('messages')) this.entries = entriesOf(this.messages)
  }

  override firstUpdated() {
    requestAnimationFrame(() => {
      this.closest('.history')?.nextElementSibling?.scrollIntoView({ block: 'nearest' })
    })
  }

  override updated() {
    cancelAnimationFrame(this.frame)
    if (this.count >= this.entries.length) return
    this.frame = requestAnimationFrame(() => void this.fillIn())
  }

  /** Keeps what is being read where it is. */
  private async fillIn() {
    const chat = this.closest('.chat')
    if (!chat) return
    const fromEnd = chat.scrollHeight - chat.scrollTop
    this.count += ENTRIES_A_FRAME
    await this.updateComplete
    const parts = this.querySelectorAll<LitElement>('tb-passage, tb-fold')
    await Promise.all(Array.from(parts, (part) => part.updateComplete))
    chat.scrollTop = chat.scrollHeight - fromEnd
  }

  private async showEarlier() {
    const { trace, cursor } = this
    this.failure = ''
    try {
      const page = await api.get<HistoryPage>(`${tracePath(trace.id)}/history`, { cursor })
      if (trace.id !== this.trace.id || cursor !== this.cursor) return
      this.messages = [...page.items, ...this.messages]
      this.cursor = page.nextCursor
    } catch (error) {
      this.failure = messageOf(error)
    }
  }

  private cutNote() {
    if (!this.cursor) return nothing
    const text = html`<p class="muted" role="status">${this.failure || strings.notAllShown}</p>`
    const more = html`<button @click=${() => this.showEarlier()}>${strings.showEarlier}</button>`
    return turn(null, [text, html`<div>${more}</div>`])
  }

  override render() {
    const shown = this.entries.slice(-this.count)
    const turns = repeat(
      shown,
      (_entry, index) => shown.length - index,
      (entry) => guard([entry], () => entryView(entry)),
    )
    return [this.cutNote(), turns]
  }
}

/** The summary ends with the assistant's last line, which a bare "Yes" is the reply to. */
export function historyView(trace: TraceView, hint: unknown) {
  const { history, historyCursor } = trace
  if (history.length === 0 && !historyCursor) return nothing
  const turns = history.filter(({ role }) => role === 'user').length
  const counted = strings.earlierTurns(turns)
  const shown = historyCursor ? strings.historyCut(counted) : counted
  const title = turns > 0 ? shown : strings.earlierMessages
  const lastSaid = history.findLast(({ role, content }) => role === 'assistant' && content)
  const lastLine = lastSaid?.content.trimEnd().split('\n').at(-1)
  return fold(
    html`${title}${hint}${preview(lastLine)}`,
    () => html`<tb-history class="stack" .trace=${trace}></tb-history>`,
    'history',
  )
}
