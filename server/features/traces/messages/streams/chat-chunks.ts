import * as z from 'zod'
import { joinReasoning, reasoningBeside, splitReasoning } from '../reasoning.js'
import { fieldsOf } from '../values.js'
import { FINISHED_IN_ERROR, joinSteps, type StreamFormat } from './stream-format.js'

const part = z.object({ type: z.string(), text: z.string().optional() })
const textOfParts = (parts: z.infer<typeof part>[]) =>
  parts.map(({ type, text = '' }) => (type === 'text' ? text : '')).join('')

/** A message's content, without its reasoning parts. */
export const spokenText = z.union([z.string(), z.array(part).transform(textOfParts)]).nullish()

const piece = z.string().nullish()
const callDelta = z.object({
  index: z.number().nullish(),
  id: piece,
  function: z.object({ name: piece, arguments: piece }).nullish(),
})
const choice = z.object({
  index: z.number().nullish(),
  delta: z
    .looseObject({ content: spokenText, refusal: piece, tool_calls: z.array(callDelta).nullish() })
    .nullish(),
  finish_reason: piece,
})
const chunk = z.object({ choices: z.array(choice) })

const choicesIn = (event: unknown) =>
  fieldsOf(event).choices ? (chunk.safeParse(event).data?.choices ?? []) : []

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
    let thought = ''
    let isFinished = false
    let error: string | undefined

    function addToCall({ index, id, function: added }: z.infer<typeof callDelta>) {
      let call = open.get(index ?? 0)
      // Gemini gives every call the same index, or none.
      if (!call || (id && call.id && id !== call.id) || (index == null && added?.name)) {
        call = { id, name: '', arguments: '' }
        open.set(index ?? 0, call)
        calls.push(call)
      }
      call.name ||= added?.name ?? ''
      call.arguments += added?.arguments ?? ''
    }

    for (const { index, delta, finish_reason: reason } of events.flatMap(choicesIn)) {
      if (index) continue
      if (reason === 'error') error = FINISHED_IN_ERROR
      thought += reasoningBeside(delta ?? {})
      const text = delta?.content || delta?.refusal || ''
      texts[texts.length - 1] += text
      delta?.tool_calls?.forEach(addToCall)
      if (text || delta?.tool_calls?.length) isFinished = false
      if (!reason) continue
      isFinished = true
      texts.push('')
      open.clear()
    }
    const steps = texts.map(splitReasoning)
    return {
      text: joinSteps(steps.map(({ content }) => content)),
      reasoning: joinReasoning([thought, ...steps.map(({ reasoning }) => reasoning)]) ?? '',
      calls: calls
        .filter(({ name }) => name)
        .map((call) => ({ ...call, arguments: call.arguments || '{}' })),
      isFinished,
      error,
    }
  },
}
