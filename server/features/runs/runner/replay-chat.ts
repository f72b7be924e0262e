import { REFERENCE } from '../../../contract/attachments.js'
import type { Case, ReplayMessage, Reply, ToolCall } from '../../../contract/cases.js'
import type { RemoteTarget } from '../../../contract/targets.js'
import {
  chatToolName,
  chatTools,
  flaggedCall,
  isSameCall,
  messagesWithLookups,
  offeredTools,
  recordingOf,
} from '../../datasets/index.js'
import { NotReplayable, TargetError } from './call-target.js'
import { readCompletion } from './read-reply.js'

/** Requests to the model for one case. */
const MOST_ROUNDS = 10

/** What Google documents for a call that Gemini did not make itself. */
const NO_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } }

type OpenAiTarget = Extract<RemoteTarget, { type: 'openai' }>

function openingMessages({ systemPrompt }: OpenAiTarget, evalCase: Case): ReplayMessage[] {
  const recorded = messagesWithLookups(evalCase)
  if (systemPrompt === undefined) return recorded
  const others = recorded.filter(({ role }) => role !== 'system')
  return [{ role: 'system', content: systemPrompt }, ...others]
}

function signed(message: ReplayMessage) {
  const calls = message.tool_calls?.map((call) => ({ ...call, extra_content: NO_SIGNATURE }))
  return { ...message, tool_calls: calls }
}

/** What the tool gave when the trace was made. A call that was made twice gets each result in turn. */
function recordedResult(evalCase: Case, call: ToolCall, earlier: ToolCall[]): string | undefined {
  const flagged = flaggedCall(evalCase)
  if (flagged && isSameCall(call, flagged)) return undefined
  const isSame = (other: ToolCall) => isSameCall(call, other)
  const recorded =
    evalCase.afterCut?.toolResults.filter(isSame)[earlier.filter(isSame).length] ??
    recordingOf(evalCase).findLast(isSame)
  return recorded?.result ?? recorded?.error ?? undefined
}

/** Asks a bare model, and answers its tool calls from the recording for as long as that can. */
export async function replayChat(
  target: OpenAiTarget,
  evalCase: Case,
  post: (request: unknown) => Promise<string>,
): Promise<Reply> {
  const { model, parameters } = target
  const tools = chatTools(evalCase)
  const known = [...recordingOf(evalCase), ...offeredTools(evalCase)]
  const ownNames = new Map(known.map(({ name }) => [chatToolName(name), name]))
  const opening = openingMessages(target, evalCase)
  if (opening.some(({ role, content }) => role === 'user' && REFERENCE.test(content ?? ''))) {
    throw new NotReplayable(
      'The user sent an image, audio or a file, which a bare model is not sent.',
    )
  }
  const later: object[] = []
  // Strict endpoints refuse a field that they do not know, so only Gemini is sent signatures.
  let signs = /gemini/i.test(model)

  async function ask(): Promise<string> {
    const messages = [...(signs ? opening.map(signed) : opening), ...later]
    try {
      return await post({ tools, ...parameters, model, messages, stream: false })
    } catch (error) {
      // A gateway may serve Gemini under another name.
      const wantsOne = error instanceof TargetError && /thought.?signature/i.test(error.message)
      if (signs || !wantsOne) throw error
      signs = true
      return ask()
    }
  }

  const toolCalls: ToolCall[] = []
  for (let round = 1; ; round += 1) {
    const { text, calls, message } = readCompletion(await ask(), `call_round_${round}`)
    const results = calls.map(({ id, name, arguments: given }) => {
      const call = { name: ownNames.get(name) ?? name, arguments: given }
      const content = recordedResult(evalCase, call, toolCalls)
      toolCalls.push(call)
      return { role: 'tool', tool_call_id: id, content }
    })
    const canGoOn = results.length > 0 && results.every(({ content }) => content !== undefined)
    if (!canGoOn || round === MOST_ROUNDS) return { text, toolCalls }
    later.push(message, ...results)
  }
}
