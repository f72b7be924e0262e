import { joinStream } from '../messages/streams/join-stream.js'
import { maskStrings } from '../screen.js'
import { USER, withoutUserIds } from '../user-fields.js'
import type { Attributes, AttributeValue, TracePart } from './span.js'

const OUTPUT_KEY = /(?:output|completion|response)(?:\.(?:value|text|messages))?$/
const DIGITS = /^\d{7,19}$/

// The attributes whose strings are names and counts, not what anyone said.
const NAMING_KEY = new RegExp(
  `(?:^|\\.)(?:${[
    'model(?:[._](?:id|name))?',
    'provider(?:\\.name)?',
    '(?:operation|tool|toolCall|service|event|evaluation)\\.name',
    '(?:span|observation)\\.(?:kind|type|level)',
    '(?:tool\\.call|toolCall|response)\\.id',
    'operationId',
    'finish_?reasons?',
    'usage_details',
    'score\\.label',
    'error\\.type',
  ].join('|')})$|^(?:gen_ai|llm)\\.(?:system|request\\.type)$`,
  'i',
)

interface Rewrites {
  text(text: string): string
  attributes(attributes: Attributes): Attributes
  body(body: AttributeValue): AttributeValue
  error(message: string): string
}

function rewrite<Part extends TracePart>(part: Part, to: Rewrites): Part {
  return {
    ...part,
    resource: to.attributes(part.resource),
    spans: part.spans.map((span) => ({
      ...span,
      name: to.text(span.name),
      library: span.library && to.text(span.library),
      error: span.error && to.error(span.error),
      attributes: to.attributes(span.attributes),
      events: span.events.map(({ name, attributes }) => ({
        name: to.text(name),
        attributes: to.attributes(attributes),
      })),
    })),
    logs: part.logs.map((log) => ({
      ...log,
      name: log.name && to.text(log.name),
      body: to.body(log.body),
      attributes: to.attributes(log.attributes),
    })),
  }
}

interface Masking {
  mask: (text: string) => string
  userIds: string[]
  /** The project's own names for the user id. */
  userKeys: string[]
}

/** The user id goes only where a key names a user: an id such as "1" is also ordinary text. */
export function maskPart(part: TracePart, { mask, userIds, userKeys }: Masking): TracePart {
  const text = (value: string) => mask(withoutUserIds(value, userIds))

  function attributes(values: Attributes): Attributes {
    const masked = { ...values }
    for (const key of Object.keys(values)) masked[key] = attribute(key, values[key] ?? null)
    return masked
  }

  function attribute(key: string, value: AttributeValue): AttributeValue {
    const isId = typeof value !== 'object' && userIds.includes(String(value).trim())
    if (userKeys.includes(key) || (isId && /user|safety_id/i.test(key))) return USER
    if (typeof value !== 'object' && DIGITS.test(String(value))) return digits(key, value)
    return OUTPUT_KEY.test(key) ? output(value) : body(value)
  }

  /** A stream can split an address between chunks. Then only the joined message is kept. */
  function output(value: AttributeValue): AttributeValue {
    const masked = body(value)
    const joined = joinStream(masked)
    if (!joined) return masked
    const whole = JSON.stringify(maskStrings(joinStream(value) ?? joined, text))
    return whole === JSON.stringify(joined) ? masked : whole
  }

  /** Only its key tells a bare phone number from a count or an order number. */
  function digits(key: string, value: string | number | boolean): AttributeValue {
    const label = `${mask(key)}: `
    const masked = mask(`${label}${value}`).slice(label.length)
    return masked === String(value) ? value : masked
  }

  function body(value: AttributeValue): AttributeValue {
    if (Array.isArray(value)) return value.map(body)
    if (typeof value !== 'object' || value === null) return maskStrings(value, text)
    // Inside a value, keys are data too.
    const entries = Object.entries(attributes(value))
    return Object.fromEntries(entries.map(([key, inner]) => [mask(key), inner]))
  }

  return rewrite(part, { text, attributes, body, error: text })
}

/** A part's numbers and names alone. */
export function partWithoutText<Part extends TracePart>(part: Part): Part {
  return rewrite(part, {
    text: (name) => name,
    attributes: (values) => Object.fromEntries(Object.entries(values).filter(holdsNoText)),
    body: () => null,
    error: () => 'error',
  })
}

function holdsNoText([key, value]: [string, AttributeValue]): boolean {
  return typeof value === 'number' || typeof value === 'boolean' || NAMING_KEY.test(key)
}
