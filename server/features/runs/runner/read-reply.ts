import * as z from 'zod'
import type { Reply } from '../../../contract/cases.js'
import { restoreLongIntegers, stringifyLongIntegers } from '../../../contract/long-integers.js'
import { jsonText } from '../../../contract/messages.js'
import type { ReplyPaths } from '../../../contract/targets.js'
import { readToolCalls } from '../../datasets/index.js'
import { splitReasoning, spokenText } from '../../traces/index.js'
import { TargetError } from './call-target.js'

const madeCall = z.looseObject({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: jsonText.optional() }),
})
const choice = z.object({
  message: z.looseObject({
    content: spokenText,
    refusal: z.string().nullish(),
    tool_calls: z.array(madeCall).nullish(),
    function_call: madeCall.shape.function.nullish(),
  }),
})
const completion = z.object({ choices: z.tuple([choice], z.unknown()) })

function parseJson(body: string): unknown {
  try {
    return restoreLongIntegers(body, JSON.parse(body))
  } catch {
    throw new TargetError('The reply is not JSON.')
  }
}

export function valueAt(json: unknown, path: string): unknown {
  const keys = path.replace(/^\$(?=[.[]|$)/, '').match(/[^.[\]]+/g) ?? []
  return keys.reduce<unknown>((value, key) => {
    const isThere = typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    return isThere ? Reflect.get(value, key) : undefined
  }, json)
}

/** With no paths, the whole body is the answer. */
export function readReply(body: string, { answerPath, toolCallsPath }: ReplyPaths): Reply {
  if (!answerPath && !toolCallsPath) return { text: body, toolCalls: [] }
  const json = parseJson(body)
  const calls = readToolCalls((toolCallsPath && valueAt(json, toolCallsPath)) ?? [])
  if (!calls) throw new TargetError(`${toolCallsPath} is not a list of tool calls.`)

  const answer = valueAt(json, answerPath ?? '.') ?? (calls.length > 0 ? '' : undefined)
  if (answer === undefined) throw new TargetError(`The reply has nothing at ${answerPath}.`)
  const text = typeof answer === 'string' ? answer : stringifyLongIntegers(answer)
  return { text, toolCalls: calls }
}

/** `message` is for the next round. It keeps what the model added, such as thought signatures. */
export function readCompletion(body: string, idPrefix: string) {
  const parsed = completion.safeParse(parseJson(body))
  if (!parsed.success) throw new TargetError('The reply is not a chat completion.')
  const { function_call: oldCall, ...said } = parsed.data.choices[0].message
  const given: z.infer<typeof madeCall>[] = oldCall
    ? [{ function: oldCall }]
    : (said.tool_calls ?? [])
  const made = given.map((call, index) => ({
    ...call,
    id: call.id || `${idPrefix}_${index}`,
    type: 'function',
    function: { name: call.function.name, arguments: call.function.arguments || '{}' },
  }))
  const filled = Object.entries(said).filter(([, value]) => value !== null)
  return {
    text: splitReasoning(said.content ?? said.refusal ?? '').content,
    calls: made.map((call) => ({ id: call.id, ...call.function })),
    message: { content: null, ...Object.fromEntries(filled), role: 'assistant', tool_calls: made },
  }
}
