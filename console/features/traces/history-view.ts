import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { repeat } from 'lit/directives/repeat.js'
import type { Message } from '../../../server/contract/messages.js'
import type { Step } from '../../../server/contract/traces.js'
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
  @property({ attribute: false }) messages: Message[] = []
  @state() private count = ENTRIES_A_FRAME
  private entries: Entry[] = []
  private frame = 0

  override createRenderRoot() {
    return this
  }

  override willUpdate(changed: PropertyValues<this>) {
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

  override render() {
    const shown = this.entries.slice(-this.count)
    return repeat(
      shown,
      (_entry, index) => shown.length - index,
      (entry) => guard([entry], () => entryView(entry)),
    )
  }
}

/** The summary ends with the assistant's last line, which a bare "Yes" is the reply to. */
export function historyView(history: Message[], hint: unknown) {
  if (history.length === 0) return nothing
  const turns = history.filter(({ role }) => role === 'user').length
  const title = turns > 0 ? strings.earlierTurns(turns) : strings.earlierMessages
  const lastSaid = history.findLast(({ role, content }) => role === 'assistant' && content)
  const lastLine = lastSaid?.content.trimEnd().split('\n').at(-1)
  return fold(
    html`${title}${hint}${preview(lastLine)}`,
    () => html`<tb-history class="stack" .messages=${history}></tb-history>`,
    'history',
  )
}
