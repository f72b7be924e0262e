import type { CallShape, TraceDetails } from '../../../../contract/traces.js'
import type { AppExchange } from './app-exchange.js'
import { shapeOf } from './call-shape.js'
import { holdsDocuments, letters, quotes, retrievedTexts } from './passages.js'
import { lastQuestion, replyText } from './shapes/app-text.js'
import { isFinalReply, likelyCalls, mainCalls } from './side-calls.js'
import type { SpanNode } from './span-tree.js'

const MOST_COMPARED = 20
/** A page drops link addresses and adds buttons, so only the opening of its text is compared. */
const SHOWN_LETTERS = 40

/** What is known of a turn from outside its spans. */
export interface Hints {
  /** What the widget saw on the page. */
  reported?: { question?: string; answer?: string }
  /** The call that a lead picked, by the id of its shape. */
  chosenCalls?: Record<string, string>
  /** Some of its spans were not stored. */
  overLimit?: boolean
  /** The length of each history that was not read, by span id. */
  abridged?: Map<string, number>
}

export interface Answering {
  call?: SpanNode
  /** The calls that led up to it, itself included. */
  leadingUp: SpanNode[]
  from: NonNullable<TraceDetails['answerFrom']>
  shape?: CallShape
}

/** The call that wrote what the user saw, and how that is known. */
export function answeringCall(
  nodes: SpanNode[],
  calls: SpanNode[],
  app: AppExchange,
  hints: Hints,
): Answering {
  const main = mainCalls(nodes, calls)
  const found = (call: SpanNode | undefined, from: Answering['from'], shape?: CallShape) => {
    const before = main.slice(0, Math.max(0, call ? main.indexOf(call) : 0))
    return { call, leadingUp: call ? [...before, call] : [], from, shape }
  }
  const likely = likelyCalls(main)
  const quoted = longestQuoted(likely, app.answer ?? app.output)
  const guess = gotQuestion(likely, nodes, app.question) ?? quoted ?? likely.at(-1)
  const answer = app.answer?.trim()
  if (answer) {
    const wroteIt = (call: SpanNode) => replyText(call)?.trim() === answer
    return found(main.findLast(wroteIt) ?? guess, app.answerIsSet ? 'attribute' : 'root')
  }

  const options = calls.filter(isFinalReply).slice(-MOST_COMPARED)
  const shown = options.findLast((call) => wasShown(call, hints.reported?.answer))
  if (shown) return found(shown, 'widget')
  if (!options.some((call) => call !== guess && main.includes(call))) return found(guess, 'call')
  if (quoted && quoted === guess) return found(guess, 'root')

  const shape = shapeOf(nodes[0], options)
  const chosen = options[shape.calls.findIndex(({ id }) => id === hints.chosenCalls?.[shape.id])]
  return chosen ? found(chosen, 'choice', shape) : found(guess, 'guess', shape)
}

function wasShown(call: SpanNode, reported: string | undefined): boolean {
  if (!reported) return false
  const shown = letters(reported)
  const written = letters(replyText(call)?.replace(/\]\([^)\s]{0,2000}\)/g, '') ?? '')
  if (!shown || written.length * 2 < shown.length) return false
  return shown.slice(0, SHOWN_LETTERS * 2).includes(written.slice(0, SHOWN_LETTERS))
}

/** A router is sent the bare question too, so the call that also got the documents comes first. */
function gotQuestion(calls: SpanNode[], nodes: SpanNode[], question: string | undefined) {
  if (!question) return undefined
  const documents = retrievedTexts(nodes)
  const sentTo = ({ reading }: SpanNode) => lastQuestion(reading.messages)
  const at = calls.findLastIndex(
    (call) => call.reading.lost === 'newest' || sentTo(call) === question,
  )
  const filled = calls.slice(at + 1).findLast((call) => holdsDocuments(sentTo(call), documents))
  // A reply that a later call was given, such as a rewritten query, was a stage on the way.
  const isStage = (call: SpanNode, index: number) =>
    calls.slice(index + 1).some((later) => quotes(sentTo(later), replyText(call)))
  const endsWithIt = (call: SpanNode, index: number) =>
    quotes(sentTo(call), question) && !isStage(call, index)
  return filled ?? calls[at] ?? calls.findLast(endsWithIt)
}

function longestQuoted(calls: SpanNode[], output: string | undefined): SpanNode | undefined {
  if (!output) return undefined
  const quoted = calls.flatMap((call) => {
    const text = replyText(call)?.trim()
    const isQuoted = text && (output.includes(text) || output.includes(escaped(text)))
    return isQuoted ? { call, length: text.length } : []
  })
  return quoted.sort((one, other) => one.length - other.length).at(-1)?.call
}

function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}
