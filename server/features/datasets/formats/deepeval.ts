import type { Case, ToolCall } from '../../../contract/cases.js'
import {
  checkValues,
  documentTexts,
  expectedText,
  inputAsText,
  inputsOf,
  jsonObjectIn,
  metadataOf,
} from './case-parts.js'
import { CATEGORY_DETAILS, eachCase, JSON_LINES, type Format } from './format.js'
import { recordingOf } from '../grading/tool-calls.js'
import { asciiJsonLine, RawJson } from './json-line.js'

function toolCallOf({ name, arguments: given }: ToolCall) {
  return { name, input_parameters: given && jsonObjectIn(given) ? new RawJson(given) : undefined }
}

/** DeepEval has no place for a tool that must not be called. That check is in the metadata. */
function expectedCalls(evalCase: Case): ToolCall[] {
  const { checks, correctCall } = evalCase
  const checked = checks
    .filter(({ type }) => type === 'tool_called')
    .map((check) => ({ name: check.value, arguments: check.arguments ?? null }))
  const isCorrectCall = ({ name, arguments: given }: ToolCall) =>
    name === correctCall?.name && (given === null || given === correctCall.arguments)
  const calls = correctCall
    ? [...checked.filter((call) => !isCorrectCall(call)), correctCall]
    : checked

  const order = checkValues(evalCase, 'tool_order').flatMap((names) => names.split(','))
  const ordered = order.map((listed) => {
    const name = listed.trim()
    const at = calls.findIndex((call) => call.name === name)
    return at < 0 ? [{ name, arguments: null }] : calls.splice(at, 1)
  })
  return [...ordered.flat(), ...calls]
}

function golden(evalCase: Case): string {
  return asciiJsonLine({
    name: evalCase.id,
    input: inputAsText(evalCase),
    actual_output: evalCase.answer ?? undefined,
    expected_output: expectedText(evalCase),
    retrieval_context: documentTexts(evalCase),
    tools_called: recordingOf(evalCase).map((tool) => ({
      ...toolCallOf(tool),
      output: tool.result ?? tool.error,
    })),
    expected_tools: expectedCalls(evalCase).map(toolCallOf),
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
