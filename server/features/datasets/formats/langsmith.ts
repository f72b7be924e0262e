import type { Case } from '../../../contract/cases.js'
import { inputsOf, metadataOf } from './case-parts.js'
import { expectedAnswer } from '../grading/expected-answer.js'
import { CATEGORY_DETAILS, eachCase, JSON_LINES, type Format } from './format.js'
import { jsonLine } from './json-line.js'

function example(evalCase: Case): string {
  const answer = expectedAnswer(evalCase)
  return jsonLine({
    inputs: inputsOf(evalCase),
    outputs: answer === null ? {} : { answer },
    metadata: metadataOf(evalCase),
    split: evalCase.split,
  })
}

export const langsmith: Format = {
  extension: 'langsmith.jsonl',
  contentType: JSON_LINES,
  write: eachCase(example),
  drops: ['tool definitions', CATEGORY_DETAILS],
}
