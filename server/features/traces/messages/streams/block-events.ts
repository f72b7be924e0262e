import { type Fields, fieldsOf } from '../values.js'
import { joinSteps, pieceOf, type StreamFormat } from './stream-format.js'

/** Anthropic's events, and those of Bedrock's Converse API, which wraps each in its name. */
export const blockEvents: StreamFormat = {
  knows(event) {
    const { type, contentBlockDelta } = fieldsOf(event)
    return type === 'content_block_delta' || contentBlockDelta !== undefined
  },
  read(events) {
    const texts = ['']
    const calls: { id: unknown; name: unknown; arguments: string }[] = []
    let reasoning = ''
    let isFinished = false
    for (const event of events.map(fieldsOf)) {
      const started = startedCall(event)
      if (started.name) {
        calls.push({ id: started.id ?? started.toolUseId, name: started.name, arguments: '' })
      }
      const delta = fieldsOf(event.delta ?? fieldsOf(event.contentBlockDelta).delta)
      texts[texts.length - 1] += pieceOf(delta.text)
      reasoning += pieceOf(delta.thinking ?? fieldsOf(delta.reasoningContent).text)
      const call = calls.at(-1)
      if (call) call.arguments += pieceOf(delta.partial_json ?? fieldsOf(delta.toolUse).input)
      if (event.type !== 'message_stop' && !event.messageStop) continue
      isFinished = true
      texts.push('')
    }
    return { text: joinSteps(texts), reasoning, calls, isFinished }
  },
}

function startedCall({ content_block, contentBlockStart }: Fields): Fields {
  return fieldsOf(content_block ?? fieldsOf(fieldsOf(contentBlockStart).start).toolUse)
}
