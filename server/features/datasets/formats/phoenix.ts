import type { Case } from '../../../contract/cases.js'
import { inputsOf, metadataOf, outputsOf } from './case-parts.js'
import { CATEGORY_DETAILS, eachCase, JSON_LINES, type Format } from './format.js'
import { jsonLine } from './json-line.js'

function example(evalCase: Case): string {
  return jsonLine({
    id: evalCase.id,
    input: inputsOf(evalCase),
    output: outputsOf(evalCase),
    metadata: metadataOf(evalCase),
    splits: [evalCase.split],
  })
}

export const phoenix: Format = {
  extension: 'phoenix.jsonl',
  contentType: JSON_LINES,
  write: eachCase(example),
  drops: ['tool definitions', CATEGORY_DETAILS],
}
