import type { ExportFormat } from '../../../contract/datasets.js'
import { csv } from './csv.js'
import { deepeval } from './deepeval.js'
import { companionOf, type Format } from './format.js'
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
  promptfoo: {
    ...promptfoo,
    companions: ['promptfoo-grader', 'promptfoo-prompt', 'promptfoo-config'],
  },
  'promptfoo-config': {
    ...promptfooConfig,
    fileName: 'promptfooconfig.yaml',
    isSetup: true,
    isKept: true,
  },
  'promptfoo-prompt': { ...promptfooPrompt, isSetup: true },
  'promptfoo-grader': { ...promptfooGrader, isSetup: true },
  deepeval,
  ragas: { ...ragas, companions: ['ragas-companion'] },
  'ragas-companion': companionOf(ragas),
  langsmith,
  phoenix,
  openai: { ...openai, companions: ['openai-companion'] },
  'openai-companion': companionOf(openai),
}
