import { span } from './requests.js'

const said = (role, content) => (content ? { role, parts: [{ type: 'text', content }] } : [])
let clockMs = Date.now() - 600_000

export function call(system, sent, reply) {
  return {
    'gen_ai.operation.name': 'chat',
    'gen_ai.input.messages': JSON.stringify([said('system', system), said('user', sent)].flat()),
    'gen_ai.output.messages': JSON.stringify([said('assistant', reply)].flat()),
  }
}

/** A root span and its steps, one after another. Each turn starts after the one before. */
export function turn(traceId, rootAttributes, steps) {
  clockMs += 2000
  const during = (from, to) => ({
    startTimeUnixNano: `${clockMs + from}000000`,
    endTimeUnixNano: `${clockMs + to}000000`,
  })
  const root = span(traceId, rootAttributes, during(0, 1000))
  const inner = steps.map((attributes, at) =>
    span(traceId, attributes, { parentSpanId: root.spanId, ...during(at * 100, at * 100 + 90) }),
  )
  return [root, ...inner]
}
