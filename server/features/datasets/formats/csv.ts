import type { Case, CaseContent } from '../../../contract/cases.js'
import { lastQuestion } from '../../../platform/text/last-question.js'
import { CSV, csvTable } from './csv-table.js'
import { expectedText } from './case-parts.js'
import { CATEGORY_DETAILS, type Format } from './format.js'

/** The columns that cases and labels share. */
export const JUDGEMENT_COLUMNS: Record<string, (row: CaseContent) => unknown> = {
  verdict: (row) => row.verdict,
  question: (row) => lastQuestion(row.input),
  answer: (row) => row.answer,
  correction: (row) => row.correction,
  note: (row) => row.note,
  categories: (row) => row.categories.map(({ name }) => name),
  highlights: (row) => row.highlights,
  input: (row) => row.input,
  rootInput: (row) => row.rootInput,
  toolResults: (row) => row.toolResults,
  documents: (row) => row.documents,
  segments: (row) => row.segments,
  traceId: (row) => row.origin.traceId,
  conversationId: (row) => row.origin.conversationId,
  model: (row) => row.origin.model,
  annotator: (row) => row.origin.annotator,
  labelId: (row) => row.origin.labelId,
  taxonomyVersion: (row) => row.origin.taxonomyVersion,
}

/** They come last, for readers that go by position. */
export const STEP_COLUMNS: Record<string, (row: CaseContent) => unknown> = {
  failingStep: (row) => row.failingStep,
  afterCut: (row) => row.afterCut,
  correctCall: (row) => row.correctCall,
}

const COLUMNS: Record<string, (row: Case) => unknown> = {
  id: (row) => row.id,
  split: (row) => row.split,
  ...JUDGEMENT_COLUMNS,
  expected: expectedText,
  checks: (row) => row.checks,
  critical: (row) => row.critical,
  stale: (row) => row.stale,
  ...STEP_COLUMNS,
  grades: (row) => row.grades,
  prompt: (row) => row.prompt,
}

export const csv: Format = {
  extension: 'csv',
  contentType: CSV,
  write: (pages) => csvTable(COLUMNS, pages()),
  drops: ['tool definitions', CATEGORY_DETAILS],
}
