import type { Message } from '../../../contract/messages.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { isLooseItem, messageFields, readMessages, toolCallsOf, withToolRoles } from './messages.js'
import { readToolCall } from './parts.js'
import { roleOf, type Role } from './roles.js'
import { isFields, textOf } from './values.js'

/** Says where a message is wrong, as in `input[2].role: "robot" is not a role`. */
export class MessageFault extends HttpProblem {
  constructor(detail: string) {
    super(400, 'invalid', detail)
  }
}

/** For a sender who can be told: refuses what `readMessages` would pass over or guess at. */
export function readSentMessages(items: unknown, usualRole: Role, place: string): Message[] {
  if (!Array.isArray(items)) throw new MessageFault(`${place}: must be a list`)
  for (const [index, item] of withToolRoles(items).entries()) {
    const fault = faultIn(item)
    if (fault) throw new MessageFault(`${place}[${index}]${fault}`)
  }
  return readMessages(items, usualRole) ?? []
}

function faultIn(item: unknown): string | undefined {
  if (!isFields(item)) return ': must be a message'
  const fields = messageFields(item)
  if (isLooseItem(fields)) return undefined
  const key = ['role', 'from', 'type'].find((name) => fields[name] !== undefined)
  // Gemini lets a single turn leave its role out.
  if (!key) return fields.parts ? undefined : '.role: is missing'
  const named = fields[key]
  if (!roleOf(named)) {
    return `.${key}: "${textOf(named)?.slice(0, 40)}" is not a role: use system, user, assistant or tool`
  }
  const nameless = toolCallsOf(fields).findIndex((call) => !readToolCall(call).name)
  return nameless === -1 ? undefined : `.tool_calls[${nameless}]: has no name`
}
