import * as z from 'zod'
import { spokenText, withoutThinking } from '../read-reply.js'
import { joinSteps, reportedError, type StreamFormat } from './stream-format.js'

const piece = z.string().nullish()
const callDelta = z.object({
  index: z.number().nullish(),
  id: piece,
  function: z.object({ name: piece, arguments: piece }).nullish(),
})
const choice = z.object({
  index: z.number().nullish(),
  delta: z
    .object({ content: spokenText, refusal: piece, tool_calls: z.array(callDelta).nullish() })
    .nullish(),
  finish_reason: piece,
})
const chunk = z.object({ choices: z.array(choice) })

const choicesIn = (event: unknown) => chunk.safeParse(event).data?.choices ?? []

interface Call {
  id?: string | null
  name: string
  arguments: string
}

/** OpenAI's chat completion chunks. An agent may relay several completions in one stream. */
export const chatChunks: StreamFormat = {
  knows: (event) => choicesIn(event).some(({ delta }) => delta),
  read(events) {
    const texts = ['']
    const calls: Call[] = []
    const open = new Map<number, Call>()
    let isFinished = false

    function addToCall({ index, id, function: part }: z.infer<typeof callDelta>) {
      let call = open.get(index ?? 0)
      // Gemini gives every call the same index, or none.
      if (!call || (id && call.id && id !== call.id) || (index == null && part?.name)) {
        call = { id, name: '', arguments: '' }
        open.set(index ?? 0, call)
        calls.push(call)
      }
      call.name ||= part?.name ?? ''
      call.arguments += part?.arguments ?? ''
    }

    for (const { index, delta, finish_reason: reason } of events.flatMap(choicesIn)) {
      if (index) continue
      if (reason === 'error') throw reportedError('its finish reason is "error".')
      const text = delta?.content || delta?.refusal || ''
      texts[texts.length - 1] += text
      delta?.tool_calls?.forEach(addToCall)
      if (text || delta?.tool_calls?.length) isFinished = false
      if (!reason) continue
      isFinished = true
      texts.push('')
      open.clear()
    }
    const toolCalls = calls
      .filter(({ name }) => name)
      .map((call) => ({ name: call.name, arguments: call.arguments || '{}' }))
    return { text: joinSteps(texts.map(withoutThinking)), toolCalls, isFinished }
  },
}
