import { createParser } from 'eventsource-parser'
import { decoded } from '../values.js'

export const DONE = '[DONE]'

/** `data` is parsed if it is JSON. Anything else stays as it was sent, as the token "30" must. */
export interface StreamEvent {
  name?: string
  data: unknown
}

export function eventOf(text: string, name?: string): StreamEvent {
  return { name, data: /^\s*["{]|^\s*\[\s*\{/.test(text) ? decoded(text) : text }
}

export function serverSentEvents(body: string): StreamEvent[] {
  const events: StreamEvent[] = []
  const parser = createParser({ onEvent: ({ data, event }) => events.push(eventOf(data, event)) })
  // Some servers leave out the blank line after their last event.
  parser.feed(`${body}\n\n`)
  return events
}
