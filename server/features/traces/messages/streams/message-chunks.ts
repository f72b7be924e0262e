import { withoutLangChainWrapper } from '../parts.js'
import { isReasoningBlock, reasoningBeside, reasoningText } from '../reasoning.js'
import { type Fields, fieldsOf, isFields, listOf } from '../values.js'
import { pieceOf, type StreamFormat } from './stream-format.js'

/** Gemini, Ollama and LangChain stream small messages of their usual shape. */
function chunkIn(event: unknown): Fields | undefined {
  const fields = fieldsOf(event)
  if (fields.candidates) return fieldsOf(fieldsOf(listOf(fields.candidates)[0]).content)
  if (typeof fields.done === 'boolean' && isFields(fields.message)) return fields.message
  const isChunk = [fields.type, ...listOf(fields.id)].includes('AIMessageChunk')
  return isChunk ? withoutLangChainWrapper(fields) : undefined
}

export const messageChunks: StreamFormat = {
  knows: (event) => chunkIn(event) !== undefined,
  read(events) {
    const calls: unknown[] = []
    let text = ''
    let reasoning = ''
    for (const chunk of events.map(chunkIn).filter(isFields)) {
      reasoning += reasoningBeside(chunk)
      calls.push(...listOf(chunk.tool_calls))
      for (const part of listOf(chunk.parts ?? chunk.content)) {
        const block = isFields(part) ? part : { text: part }
        const call = block.functionCall ?? block.function_call
        if (call) calls.push(call)
        else if (isReasoningBlock(block)) reasoning += reasoningText(block)
        else text += pieceOf(block.text)
      }
    }
    return { text, reasoning, calls, isFinished: true }
  },
}
