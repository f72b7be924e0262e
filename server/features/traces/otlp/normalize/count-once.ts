import { append } from './groups.js'
import { mergeReadings } from './read-span.js'
import type { Reading } from './reading.js'
import type { SpanNode } from './span-tree.js'

/** The Agents SDK gives this id to every response of a chat model. */
const NO_RESPONSE_ID = '__fake_id__'

/** Joins the spans that several instrumentations made of one model call or one tool call. */
export function countOnce(nodes: SpanNode[]): SpanNode[] {
  const copies = new Set<SpanNode>()
  for (const [outer, inner] of [...nestedWork(nodes)].reverse()) {
    const repeats = inner.filter((node) => isSameKindOfWork(outer, node))
    const [only] = repeats
    if (only && repeats.length === 1 && only.reading.kind !== 'other') {
      absorb(outer, only)
      copies.add(only)
    } else if (only && outer.reading.kind === 'model') outer.reading.kind = 'other'
  }
  const byResponse = new Map<string, SpanNode>()
  for (const node of nodes) {
    const { kind, responseId } = node.reading
    if (kind !== 'model' || !responseId || responseId === NO_RESPONSE_ID || copies.has(node))
      continue
    const twin = byResponse.get(responseId)
    if (twin && mostlyOverlap(twin, node)) {
      absorb(twin, node)
      copies.add(node)
    } else byResponse.set(responseId, node)
  }
  for (const node of nodes) {
    if (node.parent && copies.has(node.parent)) node.parent = node.parent.parent
  }
  return nodes.filter((node) => !copies.has(node))
}

/** For each model, tool or retrieval span, those of them that it most closely encloses. */
function nestedWork(nodes: SpanNode[]): Map<SpanNode, SpanNode[]> {
  const nearest = new Map<SpanNode | undefined, SpanNode | undefined>()
  const nested = new Map<SpanNode, SpanNode[]>()
  for (const node of nodes) {
    const outer = nearest.get(node.parent)
    const isWork = node.reading.kind !== 'other'
    nearest.set(node, isWork ? node : outer)
    if (isWork && outer) append(nested, outer, node)
  }
  return nested
}

function isSameKindOfWork(outer: SpanNode, inner: SpanNode): boolean {
  if (outer.reading.kind === 'model') return inner.reading.kind !== 'tool' && isModelWork(inner)
  // LlamaIndex records both `Class.retrieve` and the `Class._retrieve` that it calls.
  const nameOf = ({ reading, span }: SpanNode) => (reading.name ?? span.name).replace('._', '.')
  return outer.reading.kind === inner.reading.kind && nameOf(outer) === nameOf(inner)
}

/** A model span that turned out to enclose several calls is by now of the kind `other`. */
function isModelWork({ reading }: SpanNode): boolean {
  return reading.kind === 'model' || reading.kind === 'other'
}

function mostlyOverlap({ span: one }: SpanNode, { span: other }: SpanNode): boolean {
  const shared = Math.min(one.endMs, other.endMs) - Math.max(one.startMs, other.startMs)
  return shared > Math.max(one.endMs - one.startMs, other.endMs - other.startMs) / 2
}

/** The inner span is nearer to the provider, so its values win, unless it lost something. */
function absorb(outer: SpanNode, { reading }: SpanNode): void {
  // A retriever's caller has the plain query and the final documents.
  if (reading.kind === 'retrieval') return mergeReadings(outer.reading, reading)
  if (callsTools(outer.reading) && !callsTools(reading)) reading.reply = outer.reading.reply
  const hasBetterChat = outer.reading.messages && (reading.lost || !reading.messages)
  const { messages, lost } = hasBetterChat ? outer.reading : reading
  mergeReadings(reading, outer.reading)
  outer.reading = { ...reading, messages, lost }
}

function callsTools({ reply = [] }: Reading): boolean {
  return reply.some(({ toolCalls }) => toolCalls)
}
