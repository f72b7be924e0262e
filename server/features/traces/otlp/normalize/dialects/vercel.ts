import type { Span } from '../../span.js'
import { under } from '../flattened.js'
import type { Dialect, Reading } from '../reading.js'
import { readMessage } from '../../../messages/messages.js'
import { readParameters, readToolDefinitions } from '../shapes/parameters.js'
import { readVercelUsage } from './vercel-usage.js'
import { type Fields, nameOf } from '../../../messages/values.js'

export const vercel: Dialect = {
  prefixes: ['ai.'],
  metadataPrefixes: ['ai.telemetry.metadata.', 'ai.settings.context.'],
  read,
}

function read({ attributes }: Span): Reading {
  const given = under(attributes, 'ai.')
  const kind = kindOf(given)
  if (kind === 'tool') {
    return {
      kind,
      name: nameOf(given['toolCall.name']),
      callId: nameOf(given['toolCall.id']),
      input: given['toolCall.args'] ?? given['toolCall.input'],
      output: given['toolCall.result'] ?? given['toolCall.output'],
    }
  }
  const content = given['response.text'] ?? given['response.object'] ?? given['result.text']
  const toolCalls = given['response.toolCalls'] ?? given['result.toolCalls']
  const reasoning = given['response.reasoning']
  const settings = Object.entries(under(given, 'settings.')).filter(([key]) => !key.includes('.'))
  return {
    kind,
    name: kind === 'other' ? nameOf(given['telemetry.functionId']) : undefined,
    input: given['prompt.messages'] ?? given.prompt,
    output: content,
    reply:
      (content ?? toolCalls)
        ? readMessage({ content, toolCalls, reasoning }, 'assistant')
        : undefined,
    requestedModel: nameOf(given['model.id']),
    servedModel: nameOf(given['response.model']),
    provider: nameOf(given['model.provider'])?.split('.')[0],
    parameters: readParameters(Object.fromEntries(settings)),
    tools: readToolDefinitions(given['prompt.tools']),
    tokens: readVercelUsage(given),
    finishReason: nameOf(given['response.finishReason'] ?? given.finishReason),
    responseId: nameOf(given['response.id']),
  }
}

function kindOf(given: Fields): Reading['kind'] {
  const operation = nameOf(given.operationId)
  if (!operation) return undefined
  if (operation === 'ai.toolCall') return 'tool'
  return /\.do(Generate|Stream)$/.test(operation) ? 'model' : 'other'
}
