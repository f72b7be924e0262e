import { instructionsOf } from './call-shape.js'
import { quotes } from './passages.js'
import { lastQuestion, replyText } from './shapes/app-text.js'
import type { SpanNode } from './span-tree.js'

const ASIDE_NAME = /title|guardrail|moderation|rewrite|follow.?up|suggest/i
const ASIDE_TASK =
  /\b(?:write|generate|create|suggest|propose)\b[^.\n]{0,50}\b(?:title|follow.?up questions)\b|\bextract\b[^.\n]{0,50}\b(?:memories|to remember|facts about the user)\b|\bsafe\W{1,3}or\W{1,3}unsafe\b|(?:生成|起|拟|写)[^。\n]{0,20}标题/i
const VERDICT =
  /^\W*(?:(?:un)?safe(?:\s+S\d+)?|(?:not )?flagged|allow(?:ed)?|true|false|不?安全)[\s.。"]*$/i
const TASK_LENGTH = 300
const MOST_COMPARED = 20

/** The calls that can have answered the user: not those inside a tool, a guardrail or the like. */
export function mainCalls(nodes: SpanNode[], calls: SpanNode[]): SpanNode[] {
  const asides = new Set<SpanNode | undefined>()
  for (const node of nodes) {
    const { kind, isAside, name = node.span.name } = node.reading
    const isInnerWork = kind === 'tool' || kind === 'retrieval'
    const isNamedAside = node.span.parentSpanId !== undefined && ASIDE_NAME.test(name)
    if (isAside || isInnerWork || isNamedAside || asides.has(node.parent)) asides.add(node)
  }
  const main = calls.filter((call) => !asides.has(call))
  return main.length > 0 ? main : calls
}

/** Leaves out the calls that read like a title, a check or a remark on an earlier reply. */
export function likelyCalls(calls: SpanNode[]): SpanNode[] {
  const recent = calls.slice(-MOST_COMPARED)
  const likely: SpanNode[] = []
  for (const call of recent) {
    const followsTool = call.reading.messages?.at(-1)?.role === 'tool'
    const isSide = hasSideTask(call) || likely.some((earlier) => remarksOn(call, earlier))
    if (followsTool || !isSide) likely.push(call)
  }
  return likely.length > 0 ? likely : recent
}

/** Words beside a tool call are said on the way to the answer. */
export function isFinalReply(call: SpanNode): boolean {
  return Boolean(replyText(call)) && !call.reading.reply?.some(({ toolCalls }) => toolCalls?.length)
}

function hasSideTask(call: SpanNode): boolean {
  const task = instructionsOf(call) ?? lastQuestion(call.reading.messages) ?? ''
  const reply = replyText(call)?.slice(0, TASK_LENGTH) ?? ''
  return ASIDE_TASK.test(task.slice(0, TASK_LENGTH)) || VERDICT.test(reply)
}

/** A title or a grade is shorter than the answer that it is given. An answer outgrows its query. */
function remarksOn(call: SpanNode, earlier: SpanNode): boolean {
  const [remark, said] = [replyText(call), replyText(earlier)]
  if (!remark || !said || remark.length * 2 > said.length) return false
  const { messages = [] } = call.reading
  const goesOn = instructionsOf(call) === instructionsOf(earlier) && messages.length > 2
  if (goesOn || earlier.reading.reply?.some(({ toolCalls }) => toolCalls)) return false
  return messages.some(({ role, content }) => role !== 'tool' && quotes(content, said))
}
