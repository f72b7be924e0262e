import type { Case } from '../../../contract/cases.js'
import { messagesWithLookups } from './case-parts.js'
import { expectedAnswer } from '../grading/expected-answer.js'
import { eachCase, JSON_LINES, type Format } from './format.js'
import { jsonLine } from './json-line.js'

function conversation(evalCase: Case): string {
  const content = expectedAnswer(evalCase)
  if (!content) return ''
  // Earlier answers may be bad ones too, and a weight of 0 keeps them out of training.
  const earlier = messagesWithLookups(evalCase).map((message) =>
    message.role === 'assistant' ? { ...message, weight: 0 } : message,
  )
  return jsonLine({ messages: [...earlier, { role: 'assistant', content }] })
}

export const openai: Format = {
  extension: 'openai.jsonl',
  contentType: JSON_LINES,
  write: eachCase(conversation),
  drops: [
    'tool definitions',
    'whole cases that have neither a correction nor a passed answer',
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
