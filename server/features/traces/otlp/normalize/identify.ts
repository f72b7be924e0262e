import type { AttributeMapping, Identity, TracePart } from '../span.js'
import { DIALECTS } from './dialects/index.js'
import { decoded, type Fields, fieldsOf, nameOf } from '../../messages/values.js'

const METADATA_PREFIXES = DIALECTS.flatMap(({ metadataPrefixes }) => metadataPrefixes ?? [])
const METADATA_KEYS = DIALECTS.flatMap(({ metadataKeys }) => metadataKeys ?? [])

const inMetadata = (...names: string[]) =>
  names.flatMap((name) => METADATA_PREFIXES.map((prefix) => prefix + name))
const idsInMetadata = (...names: string[]) =>
  inMetadata(...names.flatMap((name) => [`${name}Id`, `${name}_id`]))

const CONVERSATION_KEYS = [
  ...DIALECTS.flatMap(({ conversationKeys }) => conversationKeys ?? []),
  ...idsInMetadata('conversation', 'session', 'thread', 'chat'),
]
const USER_KEYS = [...DIALECTS.flatMap(({ userKeys }) => userKeys ?? []), ...idsInMetadata('user')]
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

/** Whose turn a part belongs to. Outer spans are asked first, and the resource last. */
export function identify(part: TracePart, mapping: AttributeMapping): Identity {
  const spans = part.spans.toSorted(
    (one, other) => one.startMs - other.startMs || other.endMs - one.endMs,
  )
  const holders = [...spans, ...part.logs].map(({ attributes }) => attributes)
  const sources = [...holders, part.resource].flatMap(withMetadata)
  const segments = new Map<string, string>()
  const mapped = Object.entries(mapping.segments).map(([name, key]) => [name, [key]] as const)
  for (const [name, keys] of [...mapped, ...SEGMENT_KEYS]) {
    const value = segments.get(name) ?? firstValue(sources, keys)
    if (value) segments.set(name, value)
  }
  return {
    conversationId: firstValue(sources, [...mapping.conversationId, ...CONVERSATION_KEYS]),
    userId: firstValue(sources, [...mapping.userId, ...USER_KEYS]),
    segments: Object.fromEntries(segments),
  }
}

/** Metadata held as one JSON object is read as if each entry were an attribute. */
function withMetadata(attributes: Fields): Fields[] {
  const held = METADATA_KEYS.filter((key) => key in attributes).map((key) => {
    const entries = Object.entries(fieldsOf(decoded(attributes[key])))
    return Object.fromEntries(entries.map(([name, value]) => [`${key}.${name}`, value]))
  })
  return [attributes, ...held]
}

function firstValue(sources: Fields[], keys: readonly string[]): string | undefined {
  for (const key of keys) {
    for (const source of sources) {
      if (!Object.hasOwn(source, key)) continue
      const value = nameOf(decoded(source[key]))
      if (value) return value
    }
  }
  return undefined
}
