import type { Case } from '../../../contract/cases.js'
import {
  checkValues,
  documentTexts,
  inputAsText,
  inputsOf,
  jsonObjectIn,
  metadataOf,
} from './case-parts.js'
import { expectedAnswer } from '../grading/expected-answer.js'
import { CATEGORY_DETAILS, eachCase, JSON_LINES, type Format } from './format.js'
import { asciiJsonLine } from './json-line.js'

function golden(evalCase: Case): string {
  return asciiJsonLine({
    name: evalCase.id,
    input: inputAsText(evalCase),
    actual_output: evalCase.answer ?? undefined,
    expected_output: expectedAnswer(evalCase) ?? undefined,
    retrieval_context: documentTexts(evalCase),
    tools_called: evalCase.toolResults.map((tool) => ({
      name: tool.name,
      input_parameters: jsonObjectIn(tool.arguments),
      output: tool.result ?? tool.error,
    })),
    expected_tools: checkValues(evalCase, 'tool_called').map((name) => ({ name })),
    comments: evalCase.note ?? undefined,
    additional_metadata: { ...metadataOf(evalCase), ...inputsOf(evalCase) },
  })
}

export const deepeval: Format = {
  extension: 'deepeval.jsonl',
  contentType: JSON_LINES,
  write: eachCase(golden),
  drops: ['tool definitions', CATEGORY_DETAILS],
}
