import { LRUCache } from 'lru-cache'
import type { Reading } from '../reading.js'
import {
  decoded,
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  textOf,
} from '../../../messages/values.js'

type Json = NonNullable<Reading['parameters']>[string]

const NOT_PARAMETERS = new Set(
  `model model_name messages input prompt contents system system_instruction instructions tools
  functions stream stream_options max_retries user user_id safety_identifier metadata headers
  extra_headers http_options api_key config generation_config type _type base_url include_usage
  finish_reason context_window num_output is_chat_model is_function_calling_model system_role
  id created_at billing is_stream model_id inference_config tool_config images`.split(/\s+/),
)
const UNSET = new Set<unknown>(['', 'null', null, undefined])
const ALIASES = new Map([
  ['max_output_tokens', 'max_tokens'],
  ['stop_sequences', 'stop'],
  ['reasoning_level', 'reasoning_effort'],
])

/** The settings of a request, under OpenAI's names where it has them. */
export function readParameters(settings: Fields): Reading['parameters'] {
  const entries: [string, Json][] = []
  for (const [key, value] of Object.entries(settings)) {
    const name = key.replace(/(?<=[a-z])(?=[A-Z])|\./g, '_').toLowerCase()
    if (NOT_PARAMETERS.has(name) || UNSET.has(value)) continue
    entries.push([ALIASES.get(name) ?? textOf(name) ?? '', storable(decoded(value))])
    const { effort } = fieldsOf(value)
    if (effort) entries.push(['reasoning_effort', storable(effort)])
  }
  // Recorded settings that hold no parameter mean the defaults, which is not the same as unknown.
  const wereRecorded = Object.keys(settings).some((key) => key !== 'model')
  return wereRecorded ? Object.fromEntries(entries) : undefined
}

/** A number that a double cannot hold becomes its decimal text. */
function storable(value: unknown): Json {
  if (typeof value === 'number' || typeof value === 'boolean') return value
  if (Array.isArray(value)) return value.map(storable)
  if (!isFields(value)) return textOf(value) ?? null
  const entries = Object.entries(value).map(([key, inner]) => [textOf(key), storable(inner)])
  return Object.fromEntries(entries)
}

/** Every model call repeats them. They are text, so they are soon forgotten. */
const definitionsRead = new LRUCache<string, string>({
  maxSize: 4 * 1024 * 1024,
  sizeCalculation: (read, sent) => 2 * (read.length + sent.length) + 400,
  ttl: 5000,
  ttlAutopurge: true,
})

/** Tool definitions as one JSON list, whether they came as a list or each as its own JSON text. */
export function readToolDefinitions(value: unknown): string | undefined {
  const sent = asOneText(value)
  const known = sent && definitionsRead.get(sent)
  if (known) return known
  const definitions = listOf(decoded(value)).map(decoded).filter(isFields)
  const read = definitions.length > 0 ? textOf(definitions) : undefined
  if (sent && read) definitionsRead.set(sent, read)
  return read
}

/** A list's text opens with the lengths of its items, as no JSON list or object does. */
function asOneText(value: unknown): string | undefined {
  if (typeof value === 'string') return /^[[{]/.test(value) ? value : undefined
  if (!Array.isArray(value) || !value.every((item) => typeof item === 'string')) return undefined
  return `${value.map(({ length }) => length).join()}:${value.join('')}`
}
