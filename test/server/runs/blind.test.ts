import { afterAll, beforeEach, expect, test } from 'vitest'
import { HOUR_MS } from '../../../server/platform/clock.js'
import { saveEndpoint } from '../../../server/platform/model/endpoint.js'
import { storeTraces, trace, unique, user } from '../../support/builders.js'
import { completion, startStandIn } from '../../support/stand-in.js'
import { useTestServer } from '../../support/use-server.js'
import { newMember, signedInAdmin } from '../access/visitor.js'

const app = useTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
const standIn = await startStandIn()
afterAll(() => standIn.close())

async function call(method, path, body?, send = app.api) {
  const reply = await send(method, `/api/v1/${path}`, body)
  expect(reply.status, JSON.stringify(reply.body)).toBe(200)
  return reply.body
}

const numbered = (count) => Array.from({ length: count }, (_, index) => ({ caseId: `c${index}` }))

/** The baseline answers "poor" and the candidate "good", unless a case has its own output. */
async function twoRuns(cases) {
  const ids = []
  for (const output of ['poor', 'good']) {
    const results = cases.map((one) => ({ status: 'pass', output, ...one }))
    ids.push((await call('POST', 'runs', { name: unique(), datasetHash: 'h', results })).id)
  }
  const [baseline, candidate] = ids
  const at = (tail = '') => `runs/${candidate}/blind${tail}?baseline=${baseline}`
  return { baseline, candidate, at }
}

async function chooseAll(at, text, send = app.api) {
  const sides = []
  let { pair } = await call('GET', at('/next'), undefined, send)
  while (pair) {
    const choice = pair.left.text === text ? 'left' : 'right'
    sides.push(choice)
    pair = (await call('PUT', at('/choices'), { caseId: pair.caseId, choice }, send)).pair
  }
  return sides
}

const lastAsked = () => JSON.parse(JSON.parse(standIn.requests.at(-1).body).messages[1].content)
const prefers = (pick) => (response) =>
  completion(JSON.stringify({ reason: 'So.', better: pick(lastAsked()) }))(response)
const prefersGood = prefers(({ left }) => (left.answer === 'good' ? 'left' : 'right'))

async function anHourLater() {
  app.clock.advance(HOUR_MS)
  await app.context.outbox.drain()
  await app.settle()
}

beforeEach(async () => {
  await saveEndpoint(app.context, app.projectId, { baseUrl: `${standIn.url}/v1`, model: 'big' })
  await call('PATCH', 'settings/judges', { enabled: true, model: '' })
  standIn.requests.length = 0
  standIn.respond = prefersGood
})

test('sides are shuffled, and the win rate follows the run whichever is the baseline', async () => {
  const { at, baseline, candidate } = await twoRuns([
    ...numbered(30),
    { caseId: 'same', output: 'Hello' },
    { caseId: 'crash', status: 'error', output: null },
  ])
  expect(new Set(await chooseAll(at, 'good'))).toEqual(new Set(['left', 'right']))
  expect(await call('GET', at())).toMatchObject({
    pairs: 30,
    identical: 1,
    unanswered: 1,
    people: { wins: 30, raters: 1, share: { rate: 1, low: expect.closeTo(0.8865, 3), high: 1 } },
  })
  const swapped = await call('GET', `runs/${baseline}/blind?baseline=${candidate}`)
  expect(swapped.people).toMatchObject({ wins: 0, losses: 30, share: { rate: 0 } })
})

test('a choice counts once, can be taken back, and is weighed with a second person’s', async () => {
  const { at } = await twoRuns(numbered(3))
  const first = await call('GET', at('/next'))
  const { caseId } = first.pair
  expect(Object.keys(first.pair.left)).toEqual(['text', 'toolCalls'])
  await call('PUT', at('/choices'), { caseId, choice: 'tie' })
  expect(await call('PUT', at('/choices'), { caseId, choice: 'tie' })).toMatchObject({
    done: 1,
    last: caseId,
  })
  expect(await call('PUT', at('/choices'), { caseId, choice: null })).toEqual(first)

  await chooseAll(at, 'good')
  const colleague = await newMember(app, await signedInAdmin(app), 'lead')
  expect(await chooseAll(at, 'poor', colleague.call)).toHaveLength(3)
  const { people } = await call('GET', at())
  expect(people).toMatchObject({ raters: 2, wins: 0, ties: 3, losses: 0, share: { rate: 0.5 } })
})

test('the judge makes the calls that were announced, and sees the case’s policy', async () => {
  const input = [{ role: 'system', content: 'Refund for 30 days.' }, user('Refund?')]
  await call('POST', 'datasets/shop/cases/import', { cases: [{ input }] })
  const [held] = (await call('GET', 'datasets/shop/cases')).cases
  const { at } = await twoRuns([{ caseId: held.id }])
  expect((await call('GET', at())).judge.calls).toBe(2)
  await Promise.all([call('POST', at('/judge')), call('POST', at('/judge'))])
  await anHourLater()
  expect(standIn.requests).toHaveLength(2)
  expect(lastAsked()).toMatchObject({ policy: ['Refund for 30 days.'], question: 'Refund?' })
  expect((await call('GET', at())).judge).toMatchObject({ wins: 1, calls: 0, waiting: 0 })

  // Another model starts afresh, and this one always takes the first answer.
  await call('PATCH', 'settings/judges', { model: 'biased' })
  standIn.respond = prefers(() => 'left')
  await call('POST', at('/judge'))
  await anHourLater()
  const { judge } = await call('GET', at())
  expect(judge).toMatchObject({ model: 'biased', wins: 0, ties: 1, inconsistent: 1 })
})

test('a failing judge is shown, counts for nobody, and can be stopped or asked again', async () => {
  const { at } = await twoRuns(numbered(1))
  standIn.respond = completion('Neither, really')
  await call('POST', at('/judge'))
  await anHourLater()
  expect((await call('GET', at())).judge).toMatchObject({ waiting: 2, error: expect.any(String) })
  expect((await call('DELETE', at('/judge'))).judge).toMatchObject({ waiting: 0, calls: 2 })

  await call('POST', at('/judge'))
  for (let tries = 0; tries < 3; tries++) await anHourLater()
  expect((await call('GET', at())).judge).toMatchObject({ failed: 2, calls: 2, share: null })
  standIn.respond = prefersGood
  await call('POST', at('/judge'))
  await anHourLater()
  expect((await call('GET', at())).judge).toMatchObject({ failed: 0, error: null, wins: 1 })
})

test('choices go with an erased case and with a deleted run', async () => {
  const [leaving] = await storeTraces(app, trace({ userId: 'leaver' }))
  const { at, baseline } = await twoRuns([
    { caseId: 'theirs', traceId: leaving.id },
    ...numbered(1),
  ])
  await chooseAll(at, 'good')
  await call('POST', at('/judge'))
  await anHourLater()
  await call('POST', 'erasures', { userId: 'leaver', confirm: true })
  await app.settle()
  expect(await call('GET', at())).toMatchObject({ people: { wins: 1 }, judge: { wins: 1 } })
  await call('DELETE', `runs/${baseline}`)
  expect(await app.context.db.prisma.preference.count({ where: { olderRunId: baseline } })).toBe(0)
})

test('what cannot be compared is refused with its cause', async () => {
  const { at, candidate } = await twoRuns(numbered(1))
  const other = await call('POST', 'runs', { datasetHash: 'other', results: [] })
  await call('PATCH', 'settings/judges', { enabled: false })
  for (const [method, path, body, code] of [
    ['GET', `runs/${candidate}/blind?baseline=${other.id}`, undefined, 'incomparable'],
    ['GET', `runs/${candidate}/blind?baseline=${candidate}`, undefined, 'same_run'],
    ['PUT', at('/choices'), { caseId: 'gone', choice: 'left' }, 'pair_not_found'],
    ['POST', at('/judge'), {}, 'judges_off'],
  ] as const) {
    expect((await app.api(method, `/api/v1/${path}`, body)).body.code).toBe(code)
  }
})
