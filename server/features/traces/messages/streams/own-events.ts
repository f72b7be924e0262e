import { fieldsOf } from '../values.js'
import { DONE, type StreamEvent } from './events.js'
import { type Joined, pieceOf } from './stream-format.js'

const TEXT_KEYS = ['delta', 'token', 'text', 'content', 'chunk', 'answer', 'response']
const REASONING = /reasoning|thinking|thought/i
/** Events that say something about the answer, or repeat it whole. */
const ASIDE = /tool|source|status|meta|error|ping|start|end$|done|final|finish|complete/i

export function isReasoningEvent({ name = '', data }: StreamEvent): boolean {
  return REASONING.test(name) || REASONING.test(pieceOf(fieldsOf(data).type))
}

/** Events of an app's own making: plain text, or an object with text under a usual name. */
export function joinOwnEvents(events: StreamEvent[]): Joined {
  const said = events.filter(({ name, data }) => {
    const { type, event } = fieldsOf(data)
    return data !== DONE && ![name, type, event].some((kind) => ASIDE.test(pieceOf(kind)))
  })
  const textOfAll = (some: StreamEvent[]) => some.map(({ data }) => textIn(data)).join('')
  return {
    text: textOfAll(said.filter((event) => !isReasoningEvent(event))),
    reasoning: textOfAll(said.filter(isReasoningEvent)),
    calls: [],
    isFinished: true,
  }
}

function textIn(data: unknown): string {
  const places = [fieldsOf(data), fieldsOf(fieldsOf(data).delta)]
  const held = places.flatMap((place) => TEXT_KEYS.map((key) => place[key]))
  return pieceOf([data, ...held].find((value) => typeof value === 'string'))
}
