import { nameOf } from '../../messages/values.js'
import type { Span } from '../span.js'
import type { SpanNode } from './span-tree.js'

const KIND_KEYS = ['langfuse.observation.type', 'openinference.span.kind', 'traceloop.span.kind']
/** What frameworks call an agent that was given no name. */
const UNNAMED = /^(?:agent|LangGraph|AgentExecutor|Agent workflow)$/i

/** The agent behind each span. Empty unless a trace's model calls were made by several. */
export function agentsOf(nodes: SpanNode[]): Map<SpanNode | undefined, string | undefined> {
  const agents = new Map<SpanNode | undefined, string | undefined>()
  const callers = new Set<string | undefined>()
  for (const node of nodes) {
    const isCall = node.reading.kind === 'model'
    const signed = isCall
      ? node.reading.reply?.find(({ role }) => role === 'assistant')?.name
      : undefined
    const agent = signed ?? agentOf(node.span) ?? agents.get(node.parent)
    agents.set(node, agent)
    if (isCall) callers.add(agent)
  }
  return callers.size > 1 ? agents : new Map()
}

function agentOf({ attributes, name }: Span): string | undefined {
  const isAgent = KIND_KEYS.some((key) => nameOf(attributes[key])?.toLowerCase() === 'agent')
  const stated = attributes['gen_ai.agent.name'] ?? attributes['agent.name']
  const agent = nameOf(stated ?? (isAgent ? name.replace(/\.agent$/, '') : undefined))
  return agent && !UNNAMED.test(agent) ? agent : undefined
}
