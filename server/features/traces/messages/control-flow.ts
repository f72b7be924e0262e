const THROWN = [
  // LangGraph
  'ParentCommand',
  'GraphInterrupt',
  'NodeInterrupt',
  'GraphBubbleUp',
  'GraphDelegate',
  // Pydantic AI
  'CallDeferred',
  'ApprovalRequired',
  // LlamaIndex
  'WaitingForEvent',
  // Python's generators
  'GeneratorExit',
  'StopIteration',
  'StopAsyncIteration',
]
const BY_NAME = new RegExp(`^\\W{0,4}(?:\\w+\\.){0,6}(?:${THROWN.join('|')})\\b`)
/** Some libraries record only what the exception carried. */
const BY_CONTENT = /^\W{0,4}(?:Command\((?:graph|update|goto|resume)=|Interrupt\(value=)/

/** Frameworks hand over to another agent, or wait for a person, by throwing. That is no failure. */
export function isControlFlow(error: unknown): boolean {
  return typeof error === 'string' && (BY_NAME.test(error) || BY_CONTENT.test(error))
}
