import type { ImportRow } from '../../../../../contract/import.js'

type Cells = ImportRow['cells']

/** A message of a chat in which regenerating or editing starts a branch. */
export interface ChatNode {
  id: string
  parentId?: string
  /** One row for each message that it holds. A hidden node has none. */
  messages: Cells[]
}

/** A question with one of its replies, and the turns that went on from that. */
interface Turn {
  nodes: ChatNode[]
  parent?: Turn
  next: Turn[]
  /** How many of its nodes it shares with the reply that it was to replace. */
  repeated: number
}

const isQuestion = ({ messages }: ChatNode) => messages[0]?.role === 'user'

/** Reasoning that stands alone belongs to the reply or the call after it. */
function withReasoningJoined(messages: Cells[]): Cells[] {
  const joined: Cells[] = []
  for (const cells of messages) {
    const last = joined.at(-1)
    const isThought = last?.reasoning && !last.content && !last.toolCalls
    if (isThought && cells.role === 'assistant') {
      const reasoning = [last.reasoning, cells.reasoning].filter(Boolean).join('\n\n')
      joined[joined.length - 1] = { ...last, ...cells, reasoning }
    } else joined.push(cells)
  }
  return joined
}

/** A question counts as asked again at the time of its new reply. */
function messagesOf({ nodes, repeated }: Turn): Cells[] {
  const own = nodes.slice(repeated).flatMap(({ messages }) => messages)
  const shared = nodes.slice(0, repeated).flatMap(({ messages }) => messages)
  const asked = shared.map((cells) => ({ ...cells, time: own[0]?.time ?? cells.time }))
  return withReasoningJoined([...asked, ...own])
}

/** Gives the turn before the first, which holds the system prompt, and each node's turn. */
function turnsOf(nodes: ChatNode[]) {
  const byId = new Map(nodes.map((node) => [node.id, node]))
  const children = new Map<ChatNode | undefined, ChatNode[]>()
  for (const node of byId.values()) {
    const parent = byId.get(node.parentId ?? '')
    children.set(parent, [...(children.get(parent) ?? []), node])
  }
  const start: Turn = { nodes: [], next: [], repeated: 0 }
  const turnOf = new Map<string, Turn>()
  const open = (parent: Turn, held: ChatNode[]) => {
    const turn: Turn = { nodes: [...held], parent, next: [], repeated: held.length }
    parent.next.push(turn)
    return turn
  }
  const waiting: [ChatNode | undefined, Turn][] = [[undefined, start]]
  for (const [parent, turn] of waiting) {
    const before = [...turn.nodes]
    for (const node of children.get(parent) ?? []) {
      let own = turn
      if (isQuestion(node)) own = open(turn, [])
      else if (turn.parent && turn.nodes.length > before.length) own = open(turn.parent, before)
      own.nodes.push(node)
      turnOf.set(node.id, own)
      waiting.push([node, own])
    }
  }
  return { start, turnOf }
}

function pathTo(turn: Turn | undefined): Turn[] {
  const path: Turn[] = []
  for (let at = turn; at; at = at.parent) path.push(at)
  return path.toReversed()
}

/** A thread's rows. `earlier` turns are stored with another thread, and are only its history. */
function threadRows(row: ImportRow, earlier: Turn[], messages: Cells[], branch?: string) {
  const { messages: _tree, position: _current, ...shared } = row.cells
  const conversation = [shared.conversation, branch].filter(Boolean).join('/')
  const history = earlier.flatMap(messagesOf).map(({ role, content, toolCalls, toolCallId }) => ({
    role,
    content,
    tool_calls: toolCalls && (JSON.parse(toolCalls) as unknown),
    tool_call_id: toolCallId,
  }))
  return messages.map((cells, index): ImportRow => {
    const time = cells.time ?? shared.time
    const own = { ...shared, ...cells, conversation, time, position: String(index) }
    if (index === 0 && history.length > 0) own.history = JSON.stringify(history)
    return { ...row, cells: own }
  })
}

/**
 * The branch on screen is the conversation, with the replies that were replaced along it. Where
 * the user went on from a replaced reply, that becomes a conversation of its own.
 */
export function treeRows(row: ImportRow, nodes: ChatNode[], currentId?: string): ImportRow[] {
  const { start, turnOf } = turnsOf(nodes)
  const shown = new Set(pathTo(turnOf.get(currentId ?? nodes.at(-1)?.id ?? '')))
  const threads = [start]
  const rows: ImportRow[][] = []
  for (const first of threads) {
    const messages = first === start ? messagesOf(start) : []
    let turn = first
    while (turn.next.length > 0) {
      const kept = turn.next.find((one) => shown.has(one)) ?? (turn.next.at(-1) as Turn)
      for (const replaced of turn.next.filter((one) => one !== kept)) {
        messages.push(...messagesOf(replaced).map((cells) => ({ ...cells, replaced: 'yes' })))
        if (replaced.next.length > 0) threads.push(replaced)
      }
      messages.push(...messagesOf(kept))
      turn = kept
    }
    if (first === start) rows.push(threadRows(row, [], messages))
    else rows.push(threadRows(row, pathTo(first), messages, first.nodes.at(-1)?.id))
  }
  return rows.flat()
}

/** Only the turn that holds one node, with what led to it as its history. */
export function turnRows(row: ImportRow, nodes: ChatNode[], id: string): ImportRow[] {
  const turn = turnsOf(nodes).turnOf.get(id)
  return turn ? threadRows(row, pathTo(turn.parent), messagesOf(turn), id) : []
}

/** A call and its result, as two messages. */
export function toolMessages(name: string, input = '', output?: string): Cells[] {
  const toolCalls = JSON.stringify([{ function: { name, arguments: input } }])
  const call = { role: 'assistant', toolCalls }
  return output === undefined ? [call] : [call, { role: 'tool', content: output }]
}
