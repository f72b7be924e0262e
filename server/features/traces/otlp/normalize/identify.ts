import type { AttributeMapping, Identity, TracePart } from '../span.js'
import { DIALECTS } from './dialects/index.js'
import { decoded, type Fields, fieldsOf, nameOf } from '../../messages/values.js'
import { questionIn } from './shapes/app-text.js'
import { usersInBody, usersInSettings } from './shapes/request-users.js'
import { printedAsJson } from './shapes/printed.js'

const METADATA_PREFIXES = DIALECTS.flatMap(({ metadataPrefixes }) => metadataPrefixes ?? [])
const METADATA_KEYS = DIALECTS.flatMap(({ metadataKeys }) => metadataKeys ?? [])

const inMetadata = (...names: string[]) =>
  names.flatMap((name) => METADATA_PREFIXES.map((prefix) => prefix + name))
const idsInMetadata = (...names: string[]) =>
  inMetadata(...names.flatMap((name) => [`${name}Id`, `${name}_id`]))

const GENERATED_CONVERSATION = 'tellback.generated_conversation'
const CONVERSATION_KEYS = [
  ...DIALECTS.flatMap(({ conversationKeys }) => conversationKeys ?? []),
  ...idsInMetadata('conversation', 'session', 'thread', 'chat', 'langfuse_session'),
  GENERATED_CONVERSATION,
]
const USER_KEYS = [
  ...DIALECTS.flatMap(({ userKeys }) => userKeys ?? []),
  ...idsInMetadata('user', 'langfuse_user', 'trace_user'),
]
const SEGMENT_KEYS = Object.entries({
  environment: [
    'langfuse.environment',
    'deployment.environment.name',
    'deployment.environment',
    ...inMetadata('environment'),
  ],
  release: ['langfuse.release', 'service.version'],
  channel: inMetadata('channel'),
  route: inMetadata('route'),
  tenant: [
    'tenant.id',
    ...inMetadata('tenant'),
    ...idsInMetadata('tenant'),
    'tenant',
    'tenant_id',
    'tenantId',
    'tenant.name',
    'tellback.tenant',
  ],
  variant: ['tellback.variant', ...inMetadata('variant')],
})

const KNOWN_KEYS = new Set([
  ...CONVERSATION_KEYS,
  ...USER_KEYS,
  ...SEGMENT_KEYS.flatMap(([, keys]) => keys),
])

const REQUEST_USER = /^(?:llm|gen_ai)\.(?:[\w-]+\.)?(?:user|safety_identifier)$/
const REQUEST_SETTINGS = /^llm\.(?:invocation_parameters|[\w-]+\.metadata)$|\.model\.parameters$/

const REQUEST_BODY = /(?:^|\.)(?:input(?:\.value)?|prompt|request(?:[._](?:body|data))?)$/
/** Spares parsing the many bodies that name no user. */
const NAMES_USER = /["'](?:user|user_id|safety_identifier)["']\s*:/

const ID_KEY = /(?:run|trace)[._]?id$/i
const RUN_KEY = /(?:^|[._])run(?:[._]id|Id)$|^langsmith\.trace\.id$/
const UUID = /^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i
const UUID_7 = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-/
const AGENTS_TRACE_ID = /^trace_[\w-]{8,64}$/
const MOST_ALIASES = 8
/** How each key ends that the patterns above take. A model call has a hundred keys that do not. */
const TELLING_END = /(?:user|identifier|parameters|data|input|value|prompt|request|body|id)$/i

/** The values of the keys that are asked for by name, in the order of their sources. */
type Named = Map<string, unknown[]>

/** Whose turn a part belongs to. Outer spans are asked first, and the resource last. */
export function identify(part: TracePart, mapping: AttributeMapping): Identity {
  const { named, telling } = sortKeys(sourcesOf(part), mapping)
  const segments = new Map<string, string>()
  const mapped = Object.entries(mapping.segments).map(([name, key]) => [name, [key]] as const)
  for (const [name, keys] of [...mapped, ...SEGMENT_KEYS]) {
    const value = segments.get(name) ?? firstValue(named, keys)
    if (value) segments.set(name, value)
  }
  const users = valuesOf(named, [...mapping.userId, ...USER_KEYS])
  const [userId, ...otherUserIds] = new Set([
    ...users,
    ...telling.flatMap(usersInRequest),
    ...usersAtRoot(part),
  ])
  return {
    conversationId: firstValue(named, [...mapping.conversationId, ...CONVERSATION_KEYS]),
    userId,
    otherUserIds,
    aliases: aliasesIn(telling),
    segments: Object.fromEntries(segments),
  }
}

/** One pass over the attributes, as there are many more of them than say anything here. */
function sortKeys(sources: Fields[], mapping: AttributeMapping) {
  const mapped = [...mapping.conversationId, ...mapping.userId, ...Object.values(mapping.segments)]
  const named: Named = new Map()
  const telling: [string, unknown][] = []
  for (const source of sources) {
    for (const key of Object.keys(source)) {
      if (TELLING_END.test(key)) telling.push([key, source[key]])
      if (!KNOWN_KEYS.has(key) && !mapped.includes(key)) continue
      const values = named.get(key) ?? []
      values.push(source[key])
      named.set(key, values)
    }
  }
  return { named, telling }
}

function sourcesOf(part: TracePart): Fields[] {
  const spans = part.spans.toSorted(
    (one, other) => one.startMs - other.startMs || other.endMs - one.endMs,
  )
  const holders = [...spans, ...part.logs].map(({ attributes }) => attributes)
  return [...holders, part.resource].map(withGeneratedIdLast).flatMap(withMetadata)
}

/** Pydantic AI makes up a conversation id for a run that has none, and others use a response's. */
function withGeneratedIdLast(attributes: Fields): Fields {
  const id = nameOf(attributes['gen_ai.conversation.id']) ?? ''
  const isGenerated =
    id.startsWith('resp_') || (UUID_7.test(id) && 'gen_ai.agent.call.id' in attributes)
  if (!isGenerated) return attributes
  return { ...attributes, 'gen_ai.conversation.id': undefined, [GENERATED_CONVERSATION]: id }
}

/** The user that the application named to the model's provider. */
function usersInRequest([key, value]: [string, unknown]): string[] {
  return usersIn(key, value).flatMap((user) => nameOf(user) ?? [])
}

function usersIn(key: string, value: unknown): unknown[] {
  if (REQUEST_USER.test(key)) return [value]
  if (REQUEST_SETTINGS.test(key)) return usersInSettings(fieldsIn(value))
  if (!REQUEST_BODY.test(key) || (typeof value === 'string' && !NAMES_USER.test(value))) return []
  return usersInBody(fieldsIn(value))
}

/** The user that the application itself was called with, beside their question. */
function usersAtRoot({ spans }: TracePart): string[] {
  const inputs = spans
    .filter(({ parentSpanId }) => !parentSpanId)
    .flatMap(({ attributes }) => Object.entries(attributes))
    .filter(
      ([key, value]) =>
        REQUEST_BODY.test(key) && (typeof value !== 'string' || /user_?id/i.test(value)),
    )
  return inputs.flatMap(([, value]) => {
    const input = fieldsIn(value)
    const given = fieldsOf(input.kwargs ?? input)
    const userId = nameOf(given.user_id ?? given.userId)
    return userId && questionIn(input) ? userId : []
  })
}

/** The ids that a framework gave to this same turn, by which feedback may name it. */
function aliasesIn(attributes: [string, unknown][]): string[] {
  const ids = attributes.flatMap(([key, value]) => {
    const id = ID_KEY.test(key) ? (nameOf(value) ?? '') : ''
    return AGENTS_TRACE_ID.test(id) || (RUN_KEY.test(key) && UUID.test(id)) ? id : []
  })
  return [...new Set(ids)].slice(0, MOST_ALIASES)
}

function fieldsIn(value: unknown): Fields {
  return fieldsOf(decoded(printedAsJson(value)))
}

/** Metadata held as one JSON object is read as if each entry were an attribute. */
function withMetadata(attributes: Fields): Fields[] {
  const held = METADATA_KEYS.filter((key) => key in attributes).map((key) => {
    const entries = Object.entries(fieldsIn(attributes[key]))
    return Object.fromEntries(entries.map(([name, value]) => [`${key}.${name}`, value]))
  })
  return [attributes, ...held]
}

function firstValue(named: Named, keys: readonly string[]): string | undefined {
  return valuesOf(named, keys).next().value
}

function* valuesOf(named: Named, keys: readonly string[]): Generator<string, undefined> {
  for (const key of keys) {
    const values = named.get(key)
    if (!values) continue
    for (const value of values) {
      const name = nameOf(decoded(value))
      if (name) yield name
    }
  }
}
