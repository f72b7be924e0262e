/** Vertex AI's `FinishReason`, by number. */
const VERTEX_REASONS = [
  'unknown',
  'stop',
  'max_tokens',
  'safety',
  'recitation',
  'other',
  'blocklist',
  'prohibited_content',
  'spii',
  'malformed_function_call',
]

const FINISH_REASONS = new Map([
  ['end_turn', 'stop'],
  ['stop_sequence', 'stop'],
  ['completed', 'stop'],
  ['max_tokens', 'length'],
  ['max_output_tokens', 'length'],
  ['tool_call', 'tool_calls'],
  ['tool_use', 'tool_calls'],
  ['function_call', 'tool_calls'],
  ['unknown', null],
  ['unspecified', null],
])

/** How an enum's member is printed, as in `FinishReason.STOP`. */
const ENUM_PREFIX = /^finish_?reason[._]/
const GOOGLE_PATH = /^(?:projects\/[^/]+\/locations\/[^/]+\/)?(?:publishers\/[^/]+\/)?models\/(?=.)/

export function finishReasonOf(given: string | null | undefined): string | null {
  if (!given) return null
  const named = /^\d$/.test(given) ? (VERTEX_REASONS[Number(given)] ?? given) : given
  const reason = named.toLowerCase().replaceAll('-', '_').replace(ENUM_PREFIX, '')
  const known = FINISH_REASONS.get(reason)
  return known === undefined ? reason : known
}

/** Google names a model by its path, as in `projects/p/locations/l/publishers/google/models/x`. */
export function modelNameOf(given: string): string {
  return given.replace(GOOGLE_PATH, '')
}
