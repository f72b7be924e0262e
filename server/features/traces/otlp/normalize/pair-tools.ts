import type { Step } from '../../../../contract/traces.js'
import { groupBy } from './groups.js'
import { decoded, fieldsOf, isFields, nameOf, textOf } from '../../messages/values.js'

const HANDOFF = /^(?:handoff to |transfer_to_)(.+)/

const plain = (name: string) => name.toLowerCase().replace(/[\s._-]/g, '')
const plainName = ({ name }: Step) => plain(name)
const plainJson = (text: string | undefined) => textOf(decoded(text)) || undefined

/** From the surest sign that two records are of one call to the weakest. */
const SIGNS: ((step: Step) => string | undefined)[] = [
  ({ callId }) => callId,
  (step) => step.input && `${plainName(step)} ${plainJson(step.input)}`,
  (step) => step.output && `${plainName(step)} ${plainJson(step.output)}`,
  plainName,
  agentHandedTo,
  ({ output }) => plainJson(output),
  ({ input }) => (input === '{}' ? undefined : plainJson(input)),
]

/** Completes each known call from another record of it, and returns the records of other calls. */
export function pairTools(known: Step[], records: Step[]): Step[] {
  const open = new Set(known)
  const left = new Set(records)
  const pair = (step: Step | undefined, record: Step) => {
    if (!step) return
    complete(step, record)
    open.delete(step)
    left.delete(record)
  }
  for (const signOf of SIGNS) {
    if (open.size === 0 || left.size === 0) break
    const bySign = groupBy([...open].reverse(), signOf)
    for (const record of left) {
      const sign = signOf(record)
      if (sign) pair(bySign.get(sign)?.pop(), record)
    }
  }
  // A result that names neither its tool nor its call can be placed only by its order.
  const waiting = [...open].reverse()
  for (const record of left) if (!record.name) pair(waiting.pop(), record)
  return [...left]
}

/** The Agents SDK names a handoff's span after the agent, and so do the call and its result. */
function agentHandedTo({ name, output }: Step): string | undefined {
  const agent = nameOf(fieldsOf(decoded(output)).assistant) ?? HANDOFF.exec(name)?.[1]
  return agent && plain(agent)
}

function complete(step: Step, record: Step): void {
  step.name = record.name || step.name
  step.callId ??= record.callId
  // Google's ADK records `{}` in place of a result.
  if (step.output === undefined || step.output === '{}') step.output = record.output ?? step.output
  // LangChain records a lone argument without its name.
  if (record.input && !isFields(decoded(step.input))) step.input = record.input
}
