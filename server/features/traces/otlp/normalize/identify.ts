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

/** Whose turn a part belongs to. Outer spans are asked first, and the resource last. */
export function identify(part: TracePart, mapping: AttributeMapping): Identity {
  const sources = sourcesOf(part)
  const segments = new Map<string, string>()
  const mapped = Object.entries(mapping.segments).map(([name, key]) => [name, [key]] as const)
  for (const [name, keys] of [...mapped, ...SEGMENT_KEYS]) {
    const value = segments.get(name) ?? firstValue(sources, keys)
    if (value) segments.set(name, value)
  }
  const named = valuesOf(sources, [...mapping.userId, ...USER_KEYS])
  const [userId, ...otherUserIds] = new Set([
    ...named,
    ...sources.flatMap(usersInRequest),
    ...usersAtRoot(part),
  ])
  return {
    conversationId: firstValue(sources, [...mapping.conversationId, ...CONVERSATION_KEYS]),
    userId,
    otherUserIds,
    aliases: aliasesIn(sources),
    segments: Object.fromEntries(segments),
  }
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
function usersInRequest(attributes: Fields): string[] {
  const found = Object.keys(attributes).flatMap((key) => {
    if (REQUEST_USER.test(key)) return [attributes[key]]
    if (REQUEST_SETTINGS.test(key)) return usersInSettings(fieldsIn(attributes[key]))
    const body = attributes[key]
    if (!REQUEST_BODY.test(key) || (typeof body === 'string' && !NAMES_USER.test(body))) return []
    return usersInBody(fieldsIn(body))
  })
  return found.flatMap((value) => nameOf(value) ?? [])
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
function aliasesIn(sources: Fields[]): string[] {
  const ids = sources.flatMap((source) =>
    Object.keys(source).flatMap((key) => {
      const id = ID_KEY.test(key) ? (nameOf(source[key]) ?? '') : ''
      return AGENTS_TRACE_ID.test(id) || (RUN_KEY.test(key) && UUID.test(id)) ? id : []
    }),
  )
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

function firstValue(sources: Fields[], keys: readonly string[]): string | undefined {
  return valuesOf(sources, keys).next().value
}

function* valuesOf(sources: Fields[], keys: readonly string[]): Generator<string, undefined> {
  for (const key of keys) {
    for (const source of sources) {
      const value = Object.hasOwn(source, key) && nameOf(decoded(source[key]))
      if (value) yield value
    }
  }
}
