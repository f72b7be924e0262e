import type { Case } from '../../../contract/cases.js'
import { inputsOf, metadataOf, outputsOf } from './case-parts.js'
import { CATEGORY_DETAILS, eachCase, JSON_LINES, type Format } from './format.js'
import { jsonLine } from './json-line.js'

function example(evalCase: Case): string {
  return jsonLine({
    inputs: inputsOf(evalCase),
    outputs: outputsOf(evalCase),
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
