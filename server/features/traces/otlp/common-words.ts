const ATTRIBUTES = `
  llm.invocation_parameters llm.provider llm.system llm.model_name llm.finish_reason
  llm.token_count.prompt llm.token_count.completion llm.token_count.total
  llm.tools.0.tool.json_schema llm.input_messages.1.message.tool_call_id
  llm.output_messages.0.message.role llm.output_messages.0.message.content
  llm.output_messages.0.message.tool_calls.0.tool_call.id
  llm.output_messages.0.message.tool_calls.0.tool_call.function.name
  llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments
  openinference.span.kind input.value input.mime_type output.value output.mime_type tool.name
  gen_ai.prompt.0.role gen_ai.completion.0.content traceloop.span.kind traceloop.entity.input
  ai.operationId ai.prompt.messages ai.response.text ai.toolCall.args ai.usage.promptTokens
  langfuse.observation.type langfuse.observation.input langfuse.observation.output
  gen_ai.operation.name gen_ai.provider.name gen_ai.agent.name gen_ai.conversation.id
  gen_ai.request.model gen_ai.request.temperature gen_ai.response.model gen_ai.response.id
  gen_ai.response.finish_reasons gen_ai.usage.input_tokens gen_ai.usage.output_tokens
  gen_ai.tool.name gen_ai.tool.call.id gen_ai.tool.call.arguments gen_ai.tool.call.result
  gen_ai.tool.definitions gen_ai.system_instructions gen_ai.input.messages gen_ai.output.messages
  session.id user.id tenant.id metadata`

const MESSAGES = JSON.stringify([
  { type: 'function', parameters: { type: 'object', properties: { id: { type: 'string' } } } },
  { role: 'assistant', tool_calls: [{ id: 'call_', function: { name: '', arguments: '' } }] },
  { role: 'assistant', parts: [{ type: 'tool_call', id: 'call_', name: '', arguments: {} }] },
  { role: 'tool', parts: [{ type: 'tool_call_response', id: 'call_', response: '' }] },
  { role: 'user', parts: [{ type: 'text', content: '' }] },
  { role: 'assistant', parts: [{ type: 'text', content: '' }], finish_reason: 'stop' },
])

const PART = JSON.stringify({
  resource: { 'service.name': '', 'service.version': '', 'deployment.environment.name': '' },
  spans: [
    {
      spanId: '',
      parentSpanId: '',
      name: 'chat',
      library: 'opentelemetry.instrumentation',
      startMs: 0,
      endMs: 0,
      attributes: [{ refs: [''], tail: '', history: 0 }],
      events: [],
    },
  ],
  logs: [],
  conversationId: '',
  userHash: '',
  segments: { environment: 'production', release: '', channel: '', route: '', tenant: '' },
})

/** The dictionary that spans are compressed with. Stored rows need these very bytes: never edit. */
export const COMMON_WORDS = Buffer.from(
  ATTRIBUTES.trim().split(/\s+/).join('","],["') + JSON.stringify(MESSAGES) + PART,
)
