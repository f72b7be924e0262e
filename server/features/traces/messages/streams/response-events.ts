import { fieldsOf } from '../values.js'
import { joinSteps, pieceOf, type StreamFormat } from './stream-format.js'

const isResponseEvent = (event: unknown) => pieceOf(fieldsOf(event).type).startsWith('response.')

/** The events of OpenAI's Responses API. */
export const responseEvents: StreamFormat = {
  knows: isResponseEvent,
  read(events) {
    const texts = ['']
    const calls: unknown[] = []
    let reasoning = ''
    let isFinished = false
    let error: unknown
    for (const { type, delta, item, response } of events.filter(isResponseEvent).map(fieldsOf)) {
      if (type === 'response.failed' || type === 'response.incomplete') {
        error ??= fieldsOf(response).error ?? fieldsOf(response).incomplete_details ?? type
      }
      const isSpoken = type === 'response.output_text.delta' || type === 'response.refusal.delta'
      if (isSpoken) texts[texts.length - 1] += pieceOf(delta)
      if (pieceOf(type).startsWith('response.reasoning')) reasoning += pieceOf(delta)
      if (type === 'response.output_item.done') {
        if (pieceOf(fieldsOf(item).type).endsWith('_call')) calls.push(item)
        texts.push('')
      }
      isFinished = type === 'response.completed'
    }
    return { text: joinSteps(texts), reasoning, calls, isFinished, error }
  },
}
