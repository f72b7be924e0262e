import * as z from 'zod'
import type { Reply } from '../../../contract/cases.js'
import { openAiMessage } from '../../../contract/messages.js'
import type { ReplyPaths } from '../../../contract/targets.js'
import { readToolCalls } from '../../datasets/index.js'
import { TargetError } from './call-target.js'

const choice = z.object({ message: openAiMessage })
const completion = z.object({ choices: z.tuple([choice], z.unknown()) })

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body)
  } catch {
    throw new TargetError('The reply is not JSON.')
  }
}

function valueAt(json: unknown, path: string): unknown {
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
  const text = typeof answer === 'string' ? answer : JSON.stringify(answer)
  return { text, toolCalls: calls }
}

export function readCompletion(body: string): Reply {
  const parsed = completion.safeParse(parseJson(body))
  if (!parsed.success) throw new TargetError('The reply is not a chat completion.')
  const { content, toolCalls = [] } = parsed.data.choices[0].message
  return {
    text: content,
    toolCalls: toolCalls.map(({ name, arguments: given }) => ({ name, arguments: given })),
  }
}
