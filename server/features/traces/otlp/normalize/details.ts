import type { TraceDetails } from '../../../../contract/traces.js'
import type { Reading } from './reading.js'
import { lastQuestion } from './shapes/app-text.js'
import type { SpanNode } from './span-tree.js'

/** How the answering call was made. */
export function requestDetails(nodes: SpanNode[], answering: SpanNode | undefined): TraceDetails {
  const call = answering?.reading ?? {}
  const readings = nodes.map(({ reading }) => reading)
  const root = nodes.find(({ parent, reading }) => !parent && reading.kind === 'other')
  return {
    requestedModel: call.requestedModel,
    provider: call.provider?.toLowerCase(),
    parameters: call.parameters,
    tools: call.tools ?? readings.findLast(({ tools }) => tools)?.tools,
    promptVersion: promptVersionOf(answering),
    contextLength: call.tokens?.input ?? undefined,
    compacted: anyOf(readings.map(({ compacted }) => compacted)),
    fallback:
      readings.some((failed) => replaced(call, failed)) ||
      anyOf(readings.map(({ fallback }) => fallback)),
    error: call.error ?? root?.reading.error,
  }
}

function promptVersionOf(call: SpanNode | undefined): string | undefined {
  let node = call
  while (node && !node.reading.promptVersion) node = node.parent
  return node?.reading.promptVersion
}

function anyOf(flags: (boolean | undefined)[]): boolean | undefined {
  return flags.includes(true) || flags.find((flag) => flag === false)
}

/** Whether another model failed at the question that this call then answered. */
function replaced(call: Reading, failed: Reading): boolean {
  if (failed.kind !== 'model' || !failed.error || call.error) return false
  if (!failed.requestedModel || !call.requestedModel) return false
  const isSameQuestion = lastQuestion(failed.messages) === lastQuestion(call.messages)
  return isSameQuestion && failed.requestedModel !== call.requestedModel
}
