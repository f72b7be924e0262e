import type { Case } from '../../../contract/cases.js'
import { checkValues, documentTexts, expectedText, inputAsText } from './case-parts.js'
import { recordingOf } from '../grading/tool-calls.js'
import { eachCase, JSON_LINES, type Format } from './format.js'
import { asciiJsonLine } from './json-line.js'

/** Always single-turn: Ragas cannot mix the two kinds, and only this one has contexts. */
function sample(evalCase: Case): string {
  const results = recordingOf(evalCase).flatMap(({ result, error }) => result ?? error ?? [])
  const rubrics = checkValues(evalCase, 'rubric').map((text, index) => [
    `rubric_${index + 1}`,
    text,
  ])
  return asciiJsonLine({
    user_input: inputAsText(evalCase),
    retrieved_contexts: [...documentTexts(evalCase), ...results],
    response: evalCase.answer ?? undefined,
    reference: expectedText(evalCase),
    rubrics: rubrics.length > 0 ? Object.fromEntries(rubrics) : undefined,
  })
}

export const ragas: Format = {
  extension: 'ragas.jsonl',
  contentType: JSON_LINES,
  write: eachCase(sample),
  drops: [
    'tool definitions',
    'id',
    'verdict',
    'system prompt',
    'root input',
    'tool calls (their results are kept)',
    'document ids and scores',
    'note',
    'highlights',
    'checks other than rubrics',
    'failing step',
    'the correction of a case that has a correct call',
    'grades',
    'critical',
    'categories',
    'segments',
    'origin',
    'split',
    'stale',
  ],
}
