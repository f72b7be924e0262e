import type { Reading } from '../reading.js'
import { decoded, fieldsOf, fill, isFields, listOf, nameOf } from '../../../messages/values.js'
import { plainMessage, readInstructions, readMessages } from '../../../messages/messages.js'
import { readParameters, readToolDefinitions } from './parameters.js'
import { withoutLangChainWrapper } from '../../../messages/parts.js'
import { joinStream } from '../../../messages/streams/join-stream.js'
import { readProviderUsage } from './usage.js'

/** A request to a model: a list of messages, or the body that holds one. */
export function readRequest(value: unknown): Reading {
  const request = decoded(value)
  const body = fieldsOf(request)
  const chat = body.messages ?? body.contents ?? body.input ?? body.prompt
  if (chat === undefined) return { messages: readMessages(request, 'user') }
  const config = fieldsOf(
    body.config ?? body.generationConfig ?? body.generation_config ?? body.inferenceConfig,
  )
  const model = body.model ?? body.modelId
  const { system, instructions, systemInstruction, system_instruction, tools } = {
    ...config,
    ...body,
  }
  return {
    messages: readMessages(chat, 'user') ?? plainMessage('user', chat),
    system: readInstructions(system ?? instructions ?? systemInstruction ?? system_instruction),
    requestedModel: nameOf(model),
    tools: readToolDefinitions(tools ?? body.functions ?? fieldsOf(body.toolConfig).tools),
    parameters: model ? readParameters({ ...config, ...body }) : undefined,
  }
}

/** A model's response: messages, or the body that holds them. Only the first choice is read. */
export function readResponse(value: unknown): Reading {
  const response = withoutListAround(decoded(value))
  const joined = joinStream(response)
  if (joined) return { ...endingOf(response), reply: [joined] }
  const body = fieldsOf(response)
  const choices = body.choices ?? body.candidates ?? body.generations
  const choice = fieldsOf(listOf(choices ?? response).flat()[0])
  const message = withoutLangChainWrapper(fieldsOf(choice.message ?? choice))
  const metadata = fieldsOf(message.response_metadata)
  const ending = { ...metadata, ...fieldsOf(choice.generationInfo ?? choice.generation_info) }
  const isOllama = typeof body.done === 'boolean' && body.model !== undefined
  const isWhole = choices !== undefined || body.usage !== undefined || isOllama
  const blocked = fieldsOf(body.promptFeedback ?? body.prompt_feedback)
  const usage = body.usage ?? body.usageMetadata ?? body.usage_metadata ?? message.usage_metadata
  const held = isFields(choice.content) && !choice.role ? choice.content : undefined
  return {
    reply:
      readMessages(held ?? (choices ? choice : response), 'assistant') ??
      readMessages(body.output ?? body.messages, 'assistant') ??
      plainMessage('assistant', choices ? choice.text : isOllama && body.response),
    // The Responses API repeats its request's instructions, which some libraries record only here.
    system: body.object === 'response' ? readInstructions(body.instructions) : undefined,
    servedModel: nameOf(
      metadata.model_name ??
        body.modelVersion ??
        body.model_version ??
        (isWhole ? body.model : undefined),
    ),
    responseId: isWhole ? nameOf(body.id) : undefined,
    tokens: readProviderUsage(fieldsOf(isOllama ? body : usage), nameOf(body.model)),
    finishReason: nameOf(
      choice.finish_reason ??
        choice.finishReason ??
        choice.stop_reason ??
        body.stopReason ??
        body.done_reason ??
        (blocked.blockReason || blocked.block_reason ? 'content_filter' : undefined) ??
        ending.finish_reason ??
        ending.stop_reason ??
        fieldsOf(body.incomplete_details).reason ??
        (body.object === 'response' && body.status === 'completed' ? 'stop' : undefined),
    ),
  }
}

/** A stream's last chunks say why it ended and what it used. */
function endingOf(chunks: unknown): Reading {
  const last = listOf(chunks).slice(-2).filter(isFields).toReversed()
  return last.reduce<Reading>(
    (known, chunk) => fill(known, readResponse(chunk.response ?? chunk)),
    {},
  )
}

/** The Agents SDK records a streamed response as a list of one. */
function withoutListAround(response: unknown): unknown {
  const only = Array.isArray(response) && response.length === 1 ? fieldsOf(response[0]) : {}
  return only.object === 'response' || only.object === 'chat.completion' ? only : response
}
