import type { Case } from '../../../contract/cases.js'
import { rubricOf } from '../grading/rubric.js'
import { messagesWithLookups } from './case-parts.js'
import { eachCase, JSON_LINES, type Format } from './format.js'
import { jsonLine } from './json-line.js'
import type { ExportedCase } from './promptfoo-grader.js'

/** Tests name this file, so it is the same for every dataset. */
export const GRADER_FILE = 'tellback-grader.cjs'

const fromGrader = (name: 'grade' | 'rubric' | 'score') => `file://${GRADER_FILE}:${name}`

export const promptfoo: Format = {
  extension: 'promptfoo.jsonl',
  contentType: JSON_LINES,
  write: eachCase(writeTest),
  drops: [],
}

/** One test. promptfoo renders top-level variables as templates, so all text is inside `case`. */
function writeTest(evalCase: Case): string {
  const { id, input, split, stale, retired: _, ...content } = evalCase
  const { verdict, categories, segments, origin, critical, checks } = content
  const messages = messagesWithLookups(evalCase)
  // A key of the user's, such as `$ref`, could mean something to promptfoo.
  const variable: ExportedCase = { messages, inputLength: input.length, ...content, segments: {} }
  if (content.prompt) variable.input = input
  const hasRubric = rubricOf(evalCase) !== null
  const metadata = {
    caseId: id,
    verdict,
    categories: categories.map(({ name }) => name),
    segments: Object.entries(segments).map(([key, value]) => `${key}=${value}`),
    ...origin,
    split,
    critical,
    stale,
    weak: !hasRubric && checks.length === 0,
  }
  const judged = [{ type: 'llm-rubric', metric: 'rubric', value: fromGrader('rubric') }]
  const test = {
    description: id,
    vars: { case: defused(variable) },
    assert: [
      { type: 'javascript', metric: 'checks', value: fromGrader('grade') },
      ...(hasRubric ? judged : []),
    ],
    assertScoringFunction: fromGrader('score'),
    metadata: defused(metadata),
  }
  return jsonLine(test)
}

/** promptfoo takes a string that starts with `file://` for a path, at any depth. */
function defused(value: object): unknown {
  return JSON.parse(JSON.stringify(value), (_key, text: unknown) =>
    typeof text === 'string' && text.startsWith('file://') ? ` ${text}` : text,
  )
}
