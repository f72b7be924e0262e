// The attributes that two families of instrumentation give an agent's spans. `message` is called
// once for each message, and `model` gets its results, so repeating a history costs little.

export function attributesOf(values) {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => ({
      key,
      value: typeof value === 'number' ? { intValue: value } : { stringValue: value },
    }))
}

function indexed(prefix, { role, content, callId, calls = [] }) {
  const values = {
    [`${prefix}.message.role`]: role,
    [`${prefix}.message.content`]: content,
    [`${prefix}.message.tool_call_id`]: callId,
  }
  for (const [at, call] of calls.entries()) {
    const key = `${prefix}.message.tool_calls.${at}.tool_call`
    values[`${key}.id`] = call.id
    values[`${key}.function.name`] = call.name
    values[`${key}.function.arguments`] = call.arguments
  }
  return attributesOf(values)
}

const openinference = {
  scope: 'openinference.instrumentation.openai',
  definitions: (tools) =>
    tools.flatMap((tool, at) =>
      attributesOf({
        [`llm.tools.${at}.tool.json_schema`]: JSON.stringify({ type: 'function', function: tool }),
      }),
    ),
  message: (message, at) => indexed(`llm.input_messages.${at}`, message),
  agent: ({ conversationId, question, answer }) =>
    attributesOf({
      'openinference.span.kind': 'AGENT',
      'session.id': conversationId,
      'input.value': question,
      'output.value': answer,
    }),
  model: ({ model, history, reply, tokens }) =>
    attributesOf({
      'openinference.span.kind': 'LLM',
      'llm.system': 'openai',
      'llm.model_name': model,
      'llm.invocation_parameters': JSON.stringify({ model, temperature: 0 }),
      'llm.finish_reason': reply.calls.length > 0 ? 'tool_calls' : 'stop',
      'llm.token_count.prompt': tokens.input,
      'llm.token_count.completion': tokens.output,
    }).concat(...history, indexed('llm.output_messages.0', reply)),
  tool: (call, result) =>
    attributesOf({
      'openinference.span.kind': 'TOOL',
      'tool.name': call.name,
      'tool.id': call.id,
      'input.value': call.arguments,
      'output.value': result,
    }),
}

function partsOf({ role, content, callId, calls = [] }) {
  if (role === 'tool') return [{ type: 'tool_call_response', id: callId, response: content }]
  const text = content ? [{ type: 'text', content }] : []
  const toolCalls = calls.map((call) => ({
    type: 'tool_call',
    ...call,
    arguments: JSON.parse(call.arguments),
  }))
  return [...text, ...toolCalls]
}

const genAi = {
  scope: 'opentelemetry.instrumentation.openai',
  definitions: (tools) =>
    attributesOf({
      'gen_ai.tool.definitions': JSON.stringify(
        tools.map((tool) => ({ type: 'function', ...tool })),
      ),
    }),
  message: (message) => JSON.stringify({ role: message.role, parts: partsOf(message) }),
  agent: ({ conversationId }) =>
    attributesOf({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.conversation.id': conversationId,
    }),
  model: ({ model, history, reply, tokens }) =>
    attributesOf({
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'openai',
      'gen_ai.request.model': model,
      'gen_ai.input.messages': `[${history.join(',')}]`,
      'gen_ai.output.messages': JSON.stringify([
        {
          role: 'assistant',
          parts: partsOf(reply),
          finish_reason: reply.calls.length > 0 ? 'tool_call' : 'stop',
        },
      ]),
      'gen_ai.usage.input_tokens': tokens.input,
      'gen_ai.usage.output_tokens': tokens.output,
    }),
  tool: (call, result) =>
    attributesOf({
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': call.id,
      'gen_ai.tool.call.arguments': call.arguments,
      'gen_ai.tool.call.result': result,
    }),
}

export const DIALECTS = { openinference, gen_ai: genAi }
