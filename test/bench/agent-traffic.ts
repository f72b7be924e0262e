// Turns a file of agent chats into OTLP protobuf requests for `POST /v1/traces`, as an instrumented
// agent sends them: one trace a turn, with the whole history in every model call.
import { createHash } from 'node:crypto'
import { encodeProtobuf } from '../../server/features/traces/otlp/protobuf.js'
import { seededRandom } from '../../server/platform/random.js'
import { distinctCopy, readChats, turnsOf } from './agent-chats.js'
import { attributesOf, DIALECTS } from './agent-dialects.js'

const OPEN_CHATS = 50
const TURN_MS = 20_000
const STEP_MS = 400
const HOUR_MS = 3_600_000
const CHANNELS = ['web', 'web', 'web', 'app', 'app', 'email', 'partner']
const ROUTES = ['booking', 'changes', 'refunds', 'baggage', 'account']
const RESOURCE = attributesOf({
  'service.name': 'agent',
  'service.version': '1.4.0',
  'deployment.environment.name': 'production',
})

const digestOf = (text) => createHash('sha256').update(text).digest()
const randomOf = (seed) => seededRandom(1 + (digestOf(`${seed}`).readUInt32BE() % 2 ** 30))

function openChat(messages, tools, dialectName, id, random) {
  const dialect = DIALECTS[dialectName]
  if (!dialect) throw new Error(`Choose a dialect from: ${Object.keys(DIALECTS).join(', ')}`)
  return {
    id,
    dialect,
    messages,
    written: messages.map(dialect.message),
    definitions: dialect.definitions(tools),
    turns: turnsOf(messages),
    model: random.pick(['small', 'small', 'large']),
    // With the resource's environment and release, these make five segments.
    identity: attributesOf({
      'user.id': `user-${random.between(1, 10_000)}`,
      'tenant.id': `tenant-${Math.floor(51 ** (random.between(0, 999) / 1000))}`,
      metadata: JSON.stringify({ channel: random.pick(CHANNELS), route: random.pick(ROUTES) }),
    }),
  }
}

const traceIdOf = (chat, turn) => digestOf(`${chat.id}/${turn.start}`).subarray(0, 16)

/** A turn's spans in the order that they end, so the root is last. */
function* spansOf(chat, turn, startMs) {
  const { dialect, messages, model } = chat
  const traceId = traceIdOf(chat, turn)
  const spanIdOf = (at) => digestOf(`${chat.id}/span/${at}`).subarray(0, 8)
  const rootId = spanIdOf(turn.start)
  const nanosOf = (at) => `${startMs + (at - turn.start) * STEP_MS}000000`
  const child = (at, name, attributes) => ({
    traceId,
    spanId: spanIdOf(at),
    parentSpanId: rootId,
    name,
    startTimeUnixNano: nanosOf(at),
    endTimeUnixNano: nanosOf(at + 1),
    attributes,
  })
  let reply
  for (let at = turn.start + 1; at < turn.end; at++) {
    const message = messages[at]
    if (message.role === 'tool') {
      const call = reply.calls.find(({ id }) => id === message.callId)
      yield child(at, call.name, dialect.tool(call, message.content))
    } else if (message.role === 'assistant') {
      reply = message
      const tokens = { input: 1500 + 80 * at, output: 20 + ((reply.content?.length ?? 0) >> 2) }
      const call = dialect.model({ model, history: chat.written.slice(0, at), reply, tokens })
      yield child(at, `chat ${model}`, call.concat(chat.definitions))
    }
  }
  const question = messages[turn.start].content
  const agent = dialect.agent({ conversationId: chat.id, question, answer: reply?.content })
  yield {
    ...child(turn.start, 'agent', agent.concat(chat.identity)),
    parentSpanId: undefined,
    endTimeUnixNano: nanosOf(turn.end),
  }
}

/** `parts` is a list of `{ dialect, spans }`. */
function requestOf(parts) {
  const scopeSpans = Object.values(DIALECTS)
    .map((dialect) => ({
      scope: { name: dialect.scope },
      spans: parts.filter((part) => part.dialect === dialect).flatMap(({ spans }) => spans),
    }))
    .filter(({ spans }) => spans.length > 0)
  return encodeProtobuf('traces', {
    resourceSpans: [{ resource: { attributes: RESOURCE }, scopeSpans }],
  })
}

/**
 * Yields `{ body, traceIds }` until `traces` are made, which may be Infinity. Fifty conversations
 * are under way at a time, taking turns at `dialects`. Another seed gives other ids and texts.
 */
export function* agentTraffic(
  path,
  { traces, seed = 1, tracesARequest = 50, dialects = Object.keys(DIALECTS), now = Date.now() },
) {
  const { chats, tools } = readChats(path)
  const random = randomOf(seed)
  const open = []
  let opened = 0

  function nextChat() {
    const messages = distinctCopy(chats[opened % chats.length], random)
    const dialect = dialects[opened % dialects.length]
    const chat = openChat(messages, tools, dialect, `chat-${seed}-${opened++}`, random)
    return { ...chat, atMs: now - HOUR_MS - random.between(0, HOUR_MS) }
  }

  function nextTrace() {
    const slot = random.between(0, OPEN_CHATS - 1)
    if (!open[slot]?.turns.length) open[slot] = nextChat()
    const chat = open[slot]
    const turn = chat.turns.shift()
    chat.atMs += TURN_MS
    const id = traceIdOf(chat, turn).toString('hex')
    return { id, dialect: chat.dialect, spans: [...spansOf(chat, turn, chat.atMs)] }
  }

  for (let made = 0; made < traces; made += tracesARequest) {
    const batch = Array.from({ length: Math.min(tracesARequest, traces - made) }, nextTrace)
    yield { body: requestOf(batch), traceIds: batch.map(({ id }) => id) }
  }
}

/**
 * One question that takes `calls` model calls, all but the last of which use a tool from the file.
 * `bodies` yields its requests, each with a few spans, as an exporter sends them while it runs.
 */
export function longRun(
  path,
  { calls, seed = 1, dialect = 'gen_ai', spansARequest = 4, now = Date.now() },
) {
  const { chats, tools } = readChats(path)
  const all = chats.flat()
  const steps = all.flatMap((message, at) =>
    message.tool_calls?.length === 1 && all[at + 1]?.role === 'tool'
      ? [[message, all[at + 1]]]
      : [],
  )
  if (steps.length === 0) throw new Error(`${path} has no tool call to make a long run from`)
  const random = randomOf(seed)
  const messages = [
    chats[0].slice(0, turnsOf(chats[0])[0].start + 1),
    ...Array.from({ length: calls - 1 }, (_, at) => steps[at % steps.length]),
    [{ role: 'assistant', content: 'Everything is checked, and your booking stands.' }],
  ].flatMap((some) => distinctCopy(some, random))
  const chat = openChat(messages, tools, dialect, `run-${seed}-${dialect}-${calls}`, random)
  const [turn] = chat.turns

  function* bodies() {
    const spans = []
    const flush = () => requestOf([{ dialect: chat.dialect, spans: spans.splice(0) }])
    for (const span of spansOf(chat, turn, now - messages.length * STEP_MS)) {
      if (spans.push(span) === spansARequest) yield flush()
    }
    if (spans.length > 0) yield flush()
  }

  const traceId = traceIdOf(chat, turn).toString('hex')
  return { traceId, answer: messages.at(-1).content, bodies: bodies() }
}
