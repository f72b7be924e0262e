import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { draftFromLangfuse } from '../../../server/features/traces/index.js'
import { event, storeTraces, trace, unique, vote } from '../../support/builders.js'
import { connectLangfuse, startLangfuseStandIn } from '../../support/langfuse-stand-in.js'
import { useTestServer } from '../../support/use-server.js'

const MINUTE = 60_000
const HOUR = 60 * MINUTE
const QUIET = { samplePerDay: 0, follow: false, importScores: false, sendVotes: false }

const app = useTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
let langfuse

const prisma = () => app.context.db.prisma
const held = (id) => prisma().trace.findFirst({ where: { id } })
const ago = (ms) => new Date(app.clock.now().getTime() - ms)
const send = (...events) => app.api('POST', '/api/v1/events', { events })
const choose = (settings) => app.api('PATCH', '/api/v1/settings/langfuse', settings)

function addTrace(fields = {}) {
  const id = unique('lf')
  langfuse.addTrace({ id, input: 'Where is it?', output: 'On its way', ...fields })
  return id
}

async function pass(ms = 0) {
  app.clock.advance(ms)
  for (let round = 0; round < 2; round++) {
    await app.settle()
    await app.context.outbox.drain()
    app.clock.advance(5)
  }
}

describe.each(['v3', 'v4'])('from a %s server', (generation) => {
  beforeEach(async () => {
    langfuse = await startLangfuseStandIn({ generation, clock: app.clock })
    await choose({ ...QUIET, sendLabels: false, requestsPerMinute: 10_000 })
    await connectLangfuse(app, langfuse)
    await pass(MINUTE)
    langfuse.requests.length = 0
  })
  afterEach(async () => {
    await prisma().outbox.deleteMany()
    await langfuse.close()
  })

  test('a vote brings its trace and its conversation, masked and outside the sample', async () => {
    const sessionId = unique('s')
    const earlier = addTrace({ sessionId, startTime: ago(MINUTE) })
    const id = addTrace({ sessionId, input: 'Write to ann@example.com' })
    const other = addTrace()
    await send(vote(id))
    await pass()
    const fetched = { source: 'langfuse', fetchedForFeedback: true, samplePeriod: null }
    expect(await held(id)).toMatchObject({ ...fetched, answer: 'On its way' })
    expect((await held(id)).question).toMatch(/^Write to [^@]+$/)
    expect(await held(earlier)).toMatchObject({ ...fetched, conversationId: sessionId })
    expect(await held(other)).toBeNull()
  })

  test('showing an answer fetches nothing, and a vote replaces what the page reported', async () => {
    const id = addTrace()
    await app.feedback([event('shown', id, { answer: 'From the page' })])
    await pass()
    expect(langfuse.requests).toEqual([])
    await app.feedback([vote(id)])
    await pass()
    expect(await held(id)).toMatchObject({ source: 'langfuse', answer: 'On its way' })
  })

  test('a trace that shows after 25 minutes is fetched, and one that never does is given up', async () => {
    const id = addTrace({ visibleAfterMs: 25 * MINUTE })
    await send(vote(id), vote(unique()))
    for (const minutes of [0, 1, 1, 2, 4, 6, 10.5]) await pass(minutes * MINUTE)
    expect(await held(id)).toBeNull()
    await pass(11 * MINUTE)
    expect(await held(id)).toMatchObject({ answer: 'On its way' })
    expect(await prisma().outbox.count()).toBe(0)
  })

  test('401 waits for the retry button, 429 for Retry-After and 500 for the backoff', async () => {
    const id = addTrace()
    for (const status of [401, 429, 500])
      langfuse.failNext({ status, retryAfter: status === 429 ? 120 : undefined })
    await send(vote(id))
    await pass()
    await pass(HOUR)
    expect(await prisma().outbox.findMany()).toMatchObject([{ failed: true }])
    await app.api('POST', '/api/v1/outbox/retry', {})
    await pass()
    await pass(MINUTE)
    expect(langfuse.requests).toHaveLength(2)
    await pass(MINUTE)
    expect(await held(id)).toBeNull()
    await pass(MINUTE)
    expect(await held(id)).toMatchObject({ source: 'langfuse' })
  })

  test('a trace of many pages survives Langfuse going down halfway', async () => {
    const observations = Array.from({ length: 230 }, () => ({ type: 'TOOL' }))
    const id = addTrace({ observations })
    await choose({ requestsPerMinute: 1 })
    await send(vote(id))
    await pass()
    await langfuse.close()
    await pass(MINUTE)
    await langfuse.restart()
    await choose({ requestsPerMinute: 10_000 })
    await pass(MINUTE)
    expect((await held(id)).steps.filter(({ kind }) => kind === 'tool')).toHaveLength(230)
  })

  test('the sample knows its rate, takes in voted traces and keeps its members', async () => {
    const observations = [{ type: 'GENERATION' }]
    const ids = Array.from({ length: 8 }, () => addTrace({ startTime: ago(HOUR), observations }))
    await send(...ids.slice(0, 6).map((id) => vote(id)))
    await pass()
    await choose({ samplePerDay: 4 })
    await pass(MINUTE)
    await send(...ids.map((id) => vote(id)))
    await pass(HOUR)
    const sample = await prisma().trace.findMany({
      where: { id: { in: ids }, samplePeriod: { not: null } },
    })
    expect(sample.map(({ samplingRate }) => samplingRate)).toEqual([0.5, 0.5, 0.5, 0.5])
  })

  test("following catches a late trace, and leaves a backend's as it is", async () => {
    await choose({ follow: true })
    const late = addTrace({ visibleAfterMs: 14 * MINUTE })
    const own = addTrace()
    await storeTraces(app, trace({ id: own, output: 'Our own' }))
    for (const minutes of [1, 6, 6]) await pass(minutes * MINUTE)
    expect(await held(late)).toBeNull()
    await pass(6 * MINUTE)
    expect(await held(late)).toMatchObject({ fetchedForFeedback: false, samplingRate: 1 })
    expect(await held(own)).toMatchObject({ source: 'backend', answer: 'Our own' })
  })

  test('a backfill reads every page of its days, and no more', async () => {
    const length = generation === 'v3' ? 101 : 3
    const ids = Array.from({ length }, () => addTrace({ startTime: ago(30 * HOUR) }))
    const old = addTrace({ startTime: ago(50 * HOUR) })
    await app.api('POST', '/api/v1/langfuse/backfill', { days: 2 })
    await pass()
    expect(await prisma().trace.count({ where: { id: { in: ids } } })).toBe(length)
    expect(await held(old)).toBeNull()
  }, 30_000)

  test('scores become votes, scores and labels once, but not ours or over a label', async () => {
    const [traceId, labelled] = [addTrace(), unique()]
    await storeTraces(app, trace({ id: labelled }))
    await app.api('POST', '/api/v1/labels', {
      traceId: labelled,
      annotator: 'ana',
      verdict: 'pass',
    })
    const byKim = { source: 'ANNOTATION', authorUserId: 'kim', dataType: 'CORRECTION' }
    for (const score of [
      { name: 'user-feedback', dataType: 'BOOLEAN', value: 0 },
      { name: 'user-feedback', dataType: 'BOOLEAN', value: 1, id: 'tellback-1' },
      ...Array(101).fill({ name: 'relevance', source: 'EVAL', value: 0.9 }),
      // Older than a whole page of other scores.
      { ...byKim, value: 'Ask ann@example.com', timestamp: ago(MINUTE) },
      { ...byKim, value: 'Other words', traceId: labelled },
    ])
      langfuse.addScore({ traceId, ...score })
    await choose({ importScores: true })
    await pass(MINUTE)
    await pass(11 * MINUTE)

    const where = { traceId }
    expect(await prisma().event.findMany({ where })).toMatchObject([{ data: { value: 'down' } }])
    expect(await prisma().score.count({ where })).toBe(101)
    const correction = expect.stringMatching(/^Ask [^@]+$/)
    expect(await prisma().label.findMany({ where })).toMatchObject([
      { annotator: 'langfuse:kim', verdict: 'fail', revision: 1, correction },
    ])
    const kept = await prisma().label.findMany({ where: { traceId: labelled } })
    expect(kept).toMatchObject([{ verdict: 'pass' }])
  })

  test('a dataset comes in whole and masked, and a second import adds nothing', async () => {
    const name = `support/${generation}`
    const items = Array.from({ length: 51 }, (_, at) => ({
      input: { question: `Order ${at} of ann@example.com?` },
      expectedOutput: 'Sent',
    }))
    langfuse.addDataset(name, [...items, { id: 'tellback-own', input: 'Ours' }])
    for (let time = 0; time < 2; time++) {
      await app.api('POST', '/api/v1/langfuse/datasets/import', { name })
      await pass()
    }
    const cases = await prisma().case.findMany({ where: { dataset: { name } } })
    expect(cases).toHaveLength(51)
    const input = [{ role: 'user', content: expect.stringMatching(/^Order \d+ of/) }]
    expect(cases[0].content).toMatchObject({ input, correction: 'Sent' })
    expect(JSON.stringify(cases)).not.toContain('ann@')
  })

  test('waiting unverified fetches are capped, and verified feedback still goes first', async () => {
    await choose({ requestsPerMinute: 30 })
    for (let batch = 0; batch < 5; batch++)
      await app.feedback(Array.from({ length: 50 }, () => vote(unique())))
    await pass()
    expect(await prisma().outbox.count({ where: { kind: 'fetch-trace' } })).toBe(200)
    const id = addTrace()
    await send(vote(id))
    await pass()
    expect(await held(id)).toMatchObject({ source: 'langfuse' })
  })
})

test('a flattened prompt and a reply that Python printed read as a conversation', () => {
  const output = `{'role': 'assistant', 'text': "It's here.\\nCome by."}`
  const input = 'developer: Be brief\nuser: Hello\nassistant: Hi\nuser: Where is it?'
  expect(
    draftFromLangfuse({ id: 'a', output }, [{ id: 'g', type: 'GENERATION', input }]),
  ).toMatchObject({
    systemPrompt: 'Be brief',
    chat: [{ content: 'Hello' }, { content: 'Hi' }],
    turns: [{ question: 'Where is it?', answer: "It's here.\nCome by." }],
  })
})
