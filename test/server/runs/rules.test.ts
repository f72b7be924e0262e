import { expect, test } from 'vitest'
import { kindsOf, queueOf, storeTraces, trace, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const DAY = 86_400_000
const PROMISES = { name: 'No promises', check: { type: 'not_contains', value: 'I guarantee' } }
const BROKEN = 'rule:No promises'
const promise = (fields = {}) => trace({ output: 'I GUARANTEE a refund.', ...fields })
const ruleOf = (type, value, segment?) => ({ name: type, check: { type, value }, segment })

async function setRules(...rules) {
  const reply = await app.api('PATCH', '/api/v1/settings/rules', { rules })
  await app.settle()
  return reply
}

async function hitsOf(metric) {
  await app.settle()
  const now = app.clock.now().getTime()
  const [from, to] = [now - DAY, now + DAY].map((time) => new Date(time).toISOString())
  const query = new URLSearchParams({ metric, from, to })
  const { body } = await app.api('GET', `/api/v1/monitor/series?${query}`)
  return body.lines[0].points.reduce((sum, { hits }) => sum + (hits ?? 0), 0)
}

test('a preview counts and shows the answers that would break a rule, and stores nothing', async () => {
  const [broken] = await storeTraces(app, promise(), trace(), trace({ output: null }))
  const { body } = await app.api('POST', '/api/v1/rules/preview', PROMISES)
  expect(body).toEqual({
    read: 3,
    checked: 2,
    broken: 1,
    examples: [{ traceId: broken.id, answer: broken.output }],
  })
  expect(await kindsOf(app, broken.id)).toEqual([])
})

test('a broken rule is on the trace, in the queue and in a rate, until the trace is replaced', async () => {
  await setRules(PROMISES)
  expect(await hitsOf(BROKEN)).toBe(1)
  const [broken, empty] = await storeTraces(app, promise(), trace({ output: '' }))
  expect(await kindsOf(app, broken.id)).toEqual([BROKEN])
  expect(await kindsOf(app, empty.id)).not.toContain(BROKEN)
  const item = (await queueOf(app)).find(({ traceId }) => traceId === broken.id)
  expect(item.reasons).toContainEqual(expect.objectContaining({ kind: BROKEN }))
  expect(await hitsOf(BROKEN)).toBe(2)

  await storeTraces(app, trace({ id: broken.id }))
  expect(await kindsOf(app, broken.id)).toEqual([])
  expect(await hitsOf(BROKEN)).toBe(1)
  await setRules()
  expect(await hitsOf(BROKEN)).toBe(0)
})

test('each type of check applies to its own segment only', async () => {
  await setRules(
    ruleOf('contains', 'order', { name: 'channel', value: 'mail' }),
    ruleOf('pattern', '^\\d+$', { name: 'model', value: 'counter' }),
    ruleOf('json_schema', '{"type":"object","required":["format"],"properties":{"format":{}}}', {
      name: 'route',
      value: 'api',
    }),
    ruleOf('tool_called', 'lookup', { name: 'route', value: 'api' }),
  )
  const api = { segments: { route: 'api' } }
  const traces = await storeTraces(
    app,
    trace(),
    trace({ segments: { channel: 'mail' } }),
    trace({ model: 'counter' }),
    trace({ model: 'counter', output: '42' }),
    trace({ ...api, output: '{}' }),
    trace({ ...api, output: '{"format":1}', steps: [{ kind: 'tool', name: 'lookup' }] }),
  )
  expect(await Promise.all(traces.map(({ id }) => kindsOf(app, id)))).toEqual([
    [],
    ['rule:contains'],
    ['rule:pattern'],
    [],
    ['rule:json_schema', 'rule:tool_called'],
    [],
  ])
})

test.each([
  [[ruleOf('rubric', 'Is polite')], 'check.type'],
  [[ruleOf('contains', ' ')], 'blank'],
  [[ruleOf('pattern', '(?=a)b')], 'cannot be applied'],
  [[ruleOf('pattern', '(a|bc){900}')], 'too large'],
  [[ruleOf('json_schema', '{"pattern":"(a|bc){900}"}')], 'too large'],
  [[ruleOf('json_schema', '{"items":{"$ref":"#"}}')], '"$ref"'],
  [[ruleOf('json_schema', '{"type":"string","format":"url"}')], '"format"'],
  [[ruleOf('json_schema', '{type')], 'JSON object'],
  [[PROMISES, { ...PROMISES, name: 'no promises ' }], 'same name'],
])('rules that cannot be used are refused with the cause: %j', async (rules, cause) => {
  const { status, body } = await setRules(...rules)
  expect([status, body.detail]).toEqual([400, expect.stringContaining(cause)])
})

test('a pattern that would backtrack for ever is applied', async () => {
  await setRules(ruleOf('pattern', '^(a+)+$', { name: 'route', value: 'long' }))
  const output = `${'a'.repeat(5000)}!`
  const [long] = await storeTraces(app, trace({ output, segments: { route: 'long' } }))
  expect(await kindsOf(app, long.id)).toContain('rule:pattern')
})

test('a broken rule outlives the text, and expired text breaks none', async () => {
  await setRules(PROMISES)
  const [broken, kept] = await storeTraces(app, promise(), trace())
  await app.settle()
  app.clock.advance(31 * DAY)
  await app.settle()
  await setRules(PROMISES, ruleOf('contains', 'order'))
  await app.feedback([vote(broken.id)])
  expect((await app.api('GET', `/api/v1/traces/${broken.id}`)).body.answer).toBeNull()
  expect(await kindsOf(app, broken.id)).toEqual([BROKEN, 'thumb_down'])
  expect(await kindsOf(app, kept.id)).toEqual([])
})

test('a rule about text that masking hides is refused', async () => {
  const rules = [{ name: 'Old address', check: { type: 'not_contains', value: 'help@shop.com' } }]
  const { status, body } = await app.api('PATCH', '/api/v1/settings/rules', { rules })
  expect([status, body.code]).toEqual([400, 'masked_phrase'])
})
