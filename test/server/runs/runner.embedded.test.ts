import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { remoteTarget } from '../../../server/contract/targets.js'
import { gradeAnswer } from '../../../server/features/datasets/index.js'
import {
  promptfooOutput,
  runFromPromptfoo,
} from '../../../server/features/runs/runner/from-promptfoo.js'
import { callerOf, runCases } from '../../../server/features/runs/runner/index.js'
import { user } from '../../support/builders.js'
import { completion, startStandIn } from '../../support/stand-in.js'

const saysThirty = { type: 'contains', value: '30 days' }
const rubric = { type: 'rubric', value: 'Is polite.' }
const caseWith = (fields = {}) => ({
  id: 'c1',
  ...caseContent.parse({ input: [user('How long?')], checks: [saysThirty], ...fields }),
})
const statusOf = async (fields, text, judge?) =>
  (
    await gradeAnswer(
      caseWith(fields),
      { text, toolCalls: [{ name: 'search', arguments: null }] },
      judge,
    )
  ).status

describe('checks', () => {
  const schema = JSON.stringify({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    properties: { a: { pattern: '^x+$' }, b: { pattern: '^y+$' }, c: { format: 'date' } },
  })

  test.each([
    ['contains', '30 days', 'Within ３０\n DAYS.', 'pass'],
    ['contains', '30 days', 'Within 90 days.', 'fail'],
    ['not_contains', '90 days', 'Within 30 days.', 'pass'],
    ['contains', '30 days', 'Within 130 days.', 'fail'],
    ['contains', '$30', 'It costs $30.50.', 'fail'],
    ['contains', '$30', 'It costs $30.00 (or so).', 'pass'],
    ['contains', '(30天', '在(30天)内', 'pass'],
    ['pattern', '(?i)^yes$', 'YES\n', 'pass'],
    ['pattern', '(?=x)', 'x', 'error'],
    ['json_schema', schema, '{"a":"x","b":"y"}', 'pass'],
    ['json_schema', schema, '{"a":"x","b":"x"}', 'fail'],
    ['json_schema', schema, '{"c":"soon"}', 'fail'],
    ['json_schema', '{}', 'prose', 'fail'],
    ['json_schema', '{"requird":["a"]}', '{}', 'error'],
    ['tool_called', 'search', '', 'pass'],
    ['tool_called', 'refund', 'refund', 'fail'],
  ])('%s %s on %j is %s', async (type, value, text, status) => {
    expect(await statusOf({ checks: [{ type, value }] }, text)).toBe(status)
  })

  test('an empty answer does not pass by saying nothing forbidden', async () => {
    const evalCase = caseWith({ checks: [{ type: 'not_contains', value: '90 days' }] })
    expect((await gradeAnswer(evalCase, { text: ' \n', toolCalls: [] })).status).toBe('fail')
  })

  test('a weak case, or a rubric with no judge, is unchecked', async () => {
    expect(await statusOf({ checks: [], answer: 'Bad.' }, 'Other.')).toBe('unchecked')
    expect(await statusOf({ checks: [rubric] }, 'Hello.')).toBe('unchecked')
  })

  test('a judge that gives no verdict makes an error, unless another check fails', async () => {
    const broken = () => Promise.reject(new Error('down'))
    expect(await statusOf({ checks: [saysThirty, rubric] }, '30 days', broken)).toBe('error')
    expect(await statusOf({ checks: [saysThirty, rubric] }, '90 days', broken)).toBe('fail')
  })
})

describe('running', () => {
  let standIn
  let waits
  beforeAll(async () => void (standIn = await startStandIn()))
  afterAll(() => standIn.close())
  beforeEach(() => {
    standIn.requests.length = 0
    waits = []
  })

  const reply =
    (status, body = '', headers = {}) =>
    (response) =>
      response.writeHead(status, headers).end(body)
  const inTurn = (...replies) => {
    standIn.respond = (response) => (replies.length > 1 ? replies.shift() : replies[0])(response)
  }
  const run = (target = {}, options = {}, cases = [caseWith()]) =>
    runCases(cases, {
      call: callerOf(
        remoteTarget.parse(target.type ? target : { type: 'http', url: standIn.url, ...target }),
        fetch,
      ),
      concurrency: 1,
      retries: 2,
      repeats: 1,
      timeoutMs: 5000,
      pause: async (ms) => waits.push(ms),
      ...options,
    })

  test('a bare model is not failed on an image that it was never sent', async () => {
    const asked = caseWith({ input: [user(`What is this?\n[image:${'a'.repeat(24)}]`)] })
    const target = { type: 'openai', baseUrl: standIn.url, model: 'm' }
    expect(await run(target, {}, [asked])).toMatchObject([
      { status: 'unchecked', error: expect.stringContaining('an image') },
    ])
    expect(standIn.requests).toEqual([])
  })

  test('waits as Retry-After says, and backs off after a 5xx', async () => {
    inTurn(reply(429, '', { 'retry-after': '7' }), reply(503), reply(200, '30 days'))
    expect(await run()).toMatchObject([{ status: 'pass' }])
    expect(waits).toEqual([7000, 1000])
  })

  test('a target that never answers is tried again, then is an error', async () => {
    inTurn(() => {})
    expect(await run({}, { timeoutMs: 10 })).toMatchObject([
      { status: 'error', error: 'No answer within 0.01 s.' },
    ])
    expect(waits).toHaveLength(2)
  })

  test('a refusal is not tried again, and its echo of the key is hidden', async () => {
    inTurn(reply(401, 'bad key sk-private'))
    const [{ error }] = await run({ headers: { authorization: 'Bearer sk-private' } })
    expect(error).toBe('The target answered 401: bad key [hidden]')
    expect(standIn.requests).toHaveLength(1)
  })

  test.each([
    [{}, reply(200, '{"documents":["30 days"]}'), /Set answerPath/],
    [{}, reply(200, '<!DOCTYPE html>30 days'), /web page/],
    [{}, reply(200, 'data: 30 days\n\n', { 'content-type': 'text/event-stream' }), /event stream/],
    [{}, reply(302, '', { location: '/elsewhere' }), /302/],
    [{ answerPath: 'a.0' }, reply(200, '{"b":"30 days"}'), /nothing at a\.0/],
  ])('a reply that is no answer is an error (%#)', async (target, respond, cause) => {
    inTurn(respond)
    expect(await run(target)).toMatchObject([
      { status: 'error', error: expect.stringMatching(cause) },
    ])
  })

  test("a case's text fills the template as data", async () => {
    const question = '"}, {{id}} $& \n'
    inTurn(reply(200, '{"a":["30 days"]}'))
    const target = { body: { q: 'Q: {{question}}', all: ['{{ messages }}'] }, answerPath: 'a[0]' }
    expect(await run(target, {}, [caseWith({ input: [user(question)] })])).toMatchObject([
      { status: 'pass' },
    ])
    expect(JSON.parse(standIn.requests[0].body)).toEqual({
      q: `Q: ${question}`,
      all: [[user(question)]],
    })
  })

  test('an OpenAI-compatible target gets the new system prompt and the recorded tools', async () => {
    inTurn(completion('30 days'))
    const target = {
      type: 'openai',
      baseUrl: `${standIn.url}/v1/`,
      model: 'm',
      key: 'k',
      systemPrompt: 'New',
    }
    const recorded = caseWith({
      input: [{ role: 'system', content: 'Old' }, user('Hi')],
      tools: '[{"name":"f"}]',
    })
    expect(await run(target, {}, [recorded])).toMatchObject([{ status: 'pass' }])
    const [{ url, headers, body }] = standIn.requests
    expect([url, headers.authorization]).toEqual(['/v1/chat/completions', 'Bearer k'])
    expect(JSON.parse(body)).toMatchObject({
      messages: [{ content: 'New' }, { content: 'Hi' }],
      tools: [{ type: 'function', function: { name: 'f' } }],
    })
  })

  test('one failed repeat fails the case', async () => {
    inTurn(reply(200, '30 days'), reply(200, '90 days'), reply(200, '30 days'))
    expect(await run({}, { repeats: 3 })).toMatchObject([
      { status: 'fail', output: '90 days', attempts: { made: 3, passed: 2 } },
    ])
  })

  test('keeps to its concurrency, and to the order of the cases', async () => {
    let open = 0
    let most = 0
    async function call() {
      most = Math.max(most, ++open)
      await new Promise(setImmediate)
      open -= 1
      return { text: '', toolCalls: [] }
    }
    const ids = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h']
    const results = await run(
      {},
      { call, concurrency: 3 },
      ids.map((id) => ({ ...caseWith(), id })),
    )
    expect([most, results.map(({ caseId }) => caseId)]).toEqual([3, ids])
  })
})

describe('promptfoo results', () => {
  const row = (question, fields = {}, testCase = {}) => ({
    promptIdx: 0,
    provider: { id: 'app' },
    success: true,
    response: { output: 'Yes' },
    testCase: { vars: { question }, assert: [{ type: 'contains', value: 'Yes' }], ...testCase },
    ...fields,
  })
  const imported = (results, column?) =>
    runFromPromptfoo(promptfooOutput.parse({ results: { results } }), column)

  test('errors, weak tests and tests with no assertion are not passes', () => {
    const { results } = imported([
      row('a'),
      row('b', { success: false, failureReason: 1 }),
      row('c', { success: false, failureReason: 2, error: 'down' }),
      row('d', {}, { metadata: { weak: true } }),
      row('e', {}, { assert: [] }),
    ])
    expect(results.map(({ status }) => status)).toEqual([
      'pass',
      'fail',
      'error',
      'unchecked',
      'unchecked',
    ])
  })

  test('the hash follows the tests, not their order or results', () => {
    const { datasetHash } = imported([row('a'), row('b')])
    expect(imported([row('b', { success: false }), row('a')]).datasetHash).toBe(datasetHash)
    expect(imported([row('a'), row('c')]).datasetHash).not.toBe(datasetHash)
  })

  test('several providers need a choice', () => {
    const rows = [row('a'), row('a', { promptIdx: 1, provider: { id: 'other' }, success: false })]
    expect(() => imported(rows)).toThrow('--column 2  other')
    expect(imported(rows, 2)).toMatchObject({ model: 'other', results: [{ status: 'fail' }] })
  })
})
