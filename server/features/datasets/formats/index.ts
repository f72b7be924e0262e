import type { ExportFormat } from '../../../contract/datasets.js'
import { csv } from './csv.js'
import { deepeval } from './deepeval.js'
import type { Format } from './format.js'
import { jsonl } from './jsonl.js'
import { langsmith } from './langsmith.js'
import { openai } from './openai.js'
import { phoenix } from './phoenix.js'
import { promptfooConfig, promptfooGrader, promptfooPrompt } from './promptfoo-setup.js'
import { promptfoo } from './promptfoo.js'
import { ragas } from './ragas.js'

export const FORMATS: Record<ExportFormat, Format> = {
  jsonl,
  csv,
  promptfoo,
  'promptfoo-config': promptfooConfig,
  'promptfoo-prompt': promptfooPrompt,
  'promptfoo-grader': promptfooGrader,
  deepeval,
  ragas,
  langsmith,
  phoenix,
  openai,
}
