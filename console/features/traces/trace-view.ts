import { html, nothing } from 'lit'
import type { ReviewView } from '../../../server/contract/queue.js'
import type { Signal } from '../../../server/contract/signals.js'
import type { Step, TraceView } from '../../../server/contract/traces.js'
import { icons } from '../../ui/icons.js'
import { keyHint } from '../queue/key-hint.js'
import type { Limit } from './excerpt.js'
import './answer-source.js'
import { exchangeStrings } from './exchange-strings.js'
import { fold } from './fold.js'
import type { Highlight } from './highlighter.js'
import { historyView } from './history-view.js'
import { markingStrings } from './marking-strings.js'
import { modelText, turn, typedText } from './message-view.js'
import type { Mark } from './rendered-text.js'
import { flagSteps } from './step-flags.js'
import { preview, reasoningView, stepName, stepView } from './step-view.js'
import { strings } from './strings.js'

const NEXT_MESSAGE: Limit = { characters: 500, lines: 5 }
/** Leaves room for the evidence, wherever in the message it is. */
const BEFORE_EVIDENCE: Limit = { characters: 160, lines: 2 }

export interface Annotations {
  marking: boolean
  highlights: Highlight[]
  failingStep: number | null
  markStep: (index: number | null) => void
}

function marksIn(place: string, signals: Signal[], highlights: Highlight[] = []): Mark[] {
  const evidence = signals.flatMap((signal) => signal.evidence.mark ?? [])
  const asMarks = (kind: Mark['kind'], passages: typeof evidence) =>
    passages
      .filter((passage) => passage.in === place)
      .map(({ start, end }) => ({ kind, start, end }))
  return [...asMarks('evidence', evidence), ...asMarks('highlight', highlights)]
}

function absent(text: string) {
  return html`<p class="absent">${text}</p>`
}

function noAnswer({ steps, text, details }: TraceView, signals: Signal[]) {
  if (text !== 'kept') return absent(strings.whyTextGone[text])
  const signalOf = (kind: string) => signals.find((signal) => signal.kind === kind)
  if (signalOf('handoff')?.evidence.step !== undefined) return absent(strings.endedWithHandoff)
  const lastCall = steps.findLast(({ kind }) => kind === 'model')
  if (lastCall?.error) return absent(strings.modelFailed)
  const error = details.error && html`<p class="notice danger mono">${details.error}</p>`
  if (signalOf('model_error')) return [absent(strings.modelFailed), error]
  const last = steps.at(-1)
  return [absent(last ? strings.endedWithStep(stepName(last)) : strings.noAnswer), error]
}

/** Wrapper spans and bare model calls belong in the waterfall, not in the chat. */
export function tellsAnything({ kind, output, error }: Step): boolean {
  return Boolean(error) || (kind === 'model' ? Boolean(output) : kind !== 'other')
}

function failingControl(step: Step, index: number, annotations: Annotations) {
  const { marking, failingStep, markStep } = annotations
  const chosen = index === failingStep
  if (!marking) {
    return chosen ? html`<span class="chip danger">${markingStrings.failingStep}</span>` : nothing
  }
  return html`<button
    class="flag"
    aria-pressed=${chosen}
    aria-label=${markingStrings.markStep(stepName(step))}
    title=${markingStrings.failingStep}
    @click=${() => markStep(chosen ? null : index)}
  >
    ${icons.flag}
  </button>`
}

function stepsView({ steps }: TraceView, signals: Signal[], annotations: Annotations) {
  const flags = flagSteps(steps, signals)
  const shown = steps.flatMap((step, index) =>
    tellsAnything(step) || index === annotations.failingStep
      ? stepView(step, flags[index], failingControl(step, index, annotations))
      : [],
  )
  if (shown.length === 0) return nothing
  const keys = html`<p class="keys">
    <span class="keys">${strings.steps}${keyHint('T')}</span>
    <span class="keys">${markingStrings.failingStep}${keyHint('G')}</span>
  </p>`
  return turn(
    null,
    html`<div class="steps said">${annotations.marking ? keys : nothing}${shown}</div>`,
  )
}

export function traceView(trace: TraceView, signals: Signal[], annotations: Annotations) {
  const { systemPrompt, question, answer } = trace
  const { reasoning } = trace.details
  const { marking, highlights } = annotations
  const hint = (key: string) => (marking ? keyHint(key) : nothing)
  const asked = question
    ? typedText(question, marksIn('question', signals, highlights))
    : absent(trace.text === 'kept' ? strings.noQuestion : strings.textGone[trace.text])
  const answered = answer
    ? modelText(answer, marksIn('answer', signals, highlights))
    : noAnswer(trace, signals)
  const prompt =
    systemPrompt && fold([strings.systemPrompt, hint('Y')], () => modelText(systemPrompt), 'prompt')
  const { prompt: filled, questionFrom, answerFrom, shape } = trace.details
  const filledPrompt = filled && fold(exchangeStrings.filledPrompt, () => typedText(filled, []))
  const doubt =
    questionFrom === 'guess' &&
    answerFrom !== 'guess' &&
    html`<p class="muted">${exchangeStrings.questionGuessed}</p>`
  const source =
    shape && html`<tb-answer-source .trace=${trace} .marking=${marking}></tb-answer-source>`
  const highlightKey = html`<span class="keys" aria-hidden="true"
    >${markingStrings.highlight}${hint('M')}</span
  >`
  return html`
    ${prompt} ${historyView(trace, hint('H'))} ${turn('user', asked)}
    ${filledPrompt || doubt ? turn(null, [doubt || nothing, filledPrompt]) : nothing}
    ${stepsView(trace, signals, annotations)}
    ${reasoning ? turn(null, reasoningView(reasoning)) : nothing}
    <section class="answer" aria-labelledby="answer">
      <h2 id="answer">
        ${marking ? strings.underReview : strings.answer}${marking && answer ? highlightKey : nothing}
      </h2>
      ${turn('assistant', answered)}
    </section>
    ${source && trace.text === 'kept' ? turn(null, source) : nothing}
  `
}

export function nextView({ next, signals }: ReviewView) {
  if (!next) return nothing
  const { question, answer } = next
  const marks = marksIn('next', signals)
  const wrote = typedText(question, marks, marks.length > 0 ? BEFORE_EVIDENCE : NEXT_MESSAGE)
  const reply = answer && fold([strings.nextAnswer, preview(answer)], () => modelText(answer))
  return html`<section class="next" aria-labelledby="next" tabindex="0">
    <h2 id="next" class="muted">${strings.next}</h2>
    ${turn('user', [wrote, reply])}
  </section>`
}
