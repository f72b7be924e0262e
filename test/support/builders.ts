let count = 0

/** An id that no other test in the file uses. */
export const unique = (prefix = 't') => `${prefix}-${++count}`

export const event = (type, traceId, fields = {}) => ({ id: unique('e'), type, traceId, ...fields })

export const vote = (traceId, value = 'down', fields = {}) =>
  event('vote', traceId, { voter: 'v1', revision: 1, value, ...fields })

export const trace = (fields = {}) => ({
  id: unique(),
  input: 'Can I get a refund after 45 days?',
  output: 'Yes, we refund for 90 days.',
  ...fields,
})

export const symptom = (at: Date) => ({
  metric: 'thumb_down',
  segments: {},
  usualRate: 0.01,
  rate: 0.2,
  from: at.toISOString(),
  to: at.toISOString(),
  count: 100,
})

export const user = (content) => ({ role: 'user', content })
export const assistant = (content) => ({ role: 'assistant', content })

/** The traces that a backend sends for these [question, answer] pairs, each with its history. */
export function turnsOf(pairs, conversationId = unique('c')) {
  const history = []
  return pairs.map(([question, answer], index) => {
    const input = [...history, user(question)]
    history.push(user(question), assistant(answer))
    return { id: `${conversationId}.${index + 1}`, conversationId, input, output: answer }
  })
}

export async function storeTraces(app, ...traces) {
  const reply = await app.api('POST', '/api/v1/traces', { traces })
  if (reply.status !== 200) throw new Error(JSON.stringify(reply.body))
  return traces
}

/** The signals on a trace, once background work has caught up. */
export async function signalsOf(app, traceId) {
  await app.settle()
  return (await app.api('GET', `/api/v1/review/${encodeURIComponent(traceId)}`)).body.signals
}

export async function kindsOf(app, traceId) {
  return (await signalsOf(app, traceId)).map(({ kind }) => kind)
}

export async function queueOf(app, query = '') {
  await app.settle()
  return (await app.api('GET', `/api/v1/queue?limit=500&${query}`)).body.items
}
