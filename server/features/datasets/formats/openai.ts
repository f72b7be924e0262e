import type { Case, ReplayMessage } from '../../../contract/cases.js'
import { flaggedCall, isSameCall } from '../grading/tool-calls.js'
import { hasAttachments, messagesWithLookups, outputsOf } from './case-parts.js'
import { chatToolName, chatTools } from './chat-tools.js'
import { eachCase, JSON_LINES, type Format } from './format.js'
import { jsonLine } from './json-line.js'

/** The turn to train on: the right call if there is one, or else the expected answer. */
function rightTurn(evalCase: Case): ReplayMessage | undefined {
  // It would teach a model to answer about an image that it never saw.
  if (hasAttachments(evalCase)) return undefined
  const { correctCall } = evalCase
  if (!correctCall) {
    const content = outputsOf(evalCase).answer
    return content ? { role: 'assistant', content } : undefined
  }
  const call = { name: correctCall.name, arguments: correctCall.arguments ?? '{}' }
  const flagged = flaggedCall(evalCase)
  if (flagged && isSameCall(call, { ...flagged, arguments: flagged.arguments ?? '{}' })) return
  return {
    role: 'assistant',
    content: null,
    tool_calls: [
      {
        id: 'call_correct',
        type: 'function',
        function: { ...call, name: chatToolName(call.name) },
      },
    ],
  }
}

function conversation(evalCase: Case): string {
  const last = rightTurn(evalCase)
  if (!last) return ''
  // Earlier answers may be bad ones too, and a weight of 0 keeps them out of training.
  const earlier = messagesWithLookups(evalCase).map((message) =>
    message.role === 'assistant' ? { ...message, weight: 0 } : message,
  )
  return jsonLine({ messages: [...earlier, last], tools: chatTools(evalCase) })
}

export const openai: Format = {
  extension: 'openai.jsonl',
  contentType: JSON_LINES,
  write: eachCase(conversation),
  holds: (evalCase) => rightTurn(evalCase) !== undefined,
  drops: [
    'whole cases that have no correction, correct call or passed answer',
    'whole cases that are cut before a lookup and have no correct call',
    'whole cases that have an image, audio or a file',
    'the correction of a case that has a correct call',
    'the failing step and what followed it',
    'grades',
    'failed answers',
    'id',
    'verdict',
    'root input',
    'note',
    'highlights',
    'checks',
    'critical',
    'categories',
    'segments',
    'origin',
    'split',
    'stale',
  ],
}
