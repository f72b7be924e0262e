import type { Dialect } from '../reading.js'
import { genAi } from './gen-ai.js'
import { genAiEvents } from './gen-ai-events.js'
import { langfuse } from './langfuse.js'
import { langSmith } from './langsmith.js'
import { liteLlm } from './litellm.js'
import { openInference } from './openinference.js'
import { openLlmetry } from './openllmetry.js'
import { vercel } from './vercel.js'

/** A span can speak several dialects. For each value, the first that has it wins. */
export const DIALECTS: Dialect[] = [
  vercel,
  openInference,
  liteLlm,
  openLlmetry,
  langSmith,
  genAi,
  langfuse,
  genAiEvents,
]
