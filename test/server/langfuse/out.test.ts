import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { event, storeTraces, trace, unique, vote } from '../../support/builders.js'
import { connectLangfuse, startLangfuseStandIn } from '../../support/langfuse-stand-in.js'
import { useTestServer } from '../../support/use-server.js'

const MINUTE = 60_000
const DAY = 86_400_000

describe.each(['v3', 'v4'])('writing to Langfuse %s', (generation) => {
  const app = useTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
  let langfuse

  beforeAll(async () => {
    langfuse = await startLangfuseStandIn({ generation, clock: app.clock })
    await ok('PATCH', '/settings/langfuse', { requestsPerMinute: 1000, samplePerDay: 0 })
    expect((await connectLangfuse(app, langfuse)).status).toBe(200)
  })
  afterAll(() => langfuse.close())
  // A search for an earlier test's trace would use up an injected failure.
  beforeEach(() => app.context.db.prisma.outbox.deleteMany({ where: { kind: 'fetch-trace' } }))

  async function ok(method, path, body?) {
    const reply = await app.api(method, `/api/v1${path}`, body)
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300)
    return reply.body
  }
  async function flush(afterMs = 0) {
    app.clock.advance(afterMs)
    await app.settle()
    await app.context.outbox.drain()
  }
  const newTrace = async (fields = {}) => (await storeTraces(app, trace(fields)))[0].id
  const send = (...events) => ok('POST', '/events', { events })
  const label = (traceId, fields = {}) =>
    ok('POST', '/labels', { traceId, annotator: 'ann', verdict: 'fail', ...fields })
  const scoresOn = (id) => langfuse.scores().filter(({ traceId }) => traceId === id)
  const valuesOn = (id) =>
    scoresOn(id)
      .map(({ value }) => value)
      .toSorted()
  const writes = (path = '/ingestion') =>
    langfuse.requests.filter((one) => one.method === 'POST' && one.path.endsWith(path))

  test('a vote that flips the next day, and is then undone, stays one score', async () => {
    const id = await newTrace({ segments: { environment: 'prod' } })
    await send(vote(id, 'down', { comment: 'Wrong' }))
    await flush()
    expect(scoresOn(id)).toMatchObject([{ value: 'down', comment: 'Wrong', environment: 'prod' }])
    app.clock.advance(DAY)
    await send(vote(id, 'up', { revision: 2 }))
    await flush()
    expect(scoresOn(id)).toMatchObject([{ name: 'tellback.vote', value: 'up', comment: '' }])

    const before = writes().length
    await send(vote(id, 'up', { revision: 3 }))
    await flush()
    expect(writes()).toHaveLength(before)
    await send(vote(id, 'none', { revision: 4 }))
    await flush()
    expect(valuesOn(id)).toEqual(['withdrawn'])
  })

  test('a vote waits for its trace, and takes the id that OpenTelemetry gives it', async () => {
    const hex = 'ab'.repeat(16)
    await send(vote(hex.toUpperCase()))
    await flush()
    expect(valuesOn(hex)).toEqual([])
    await newTrace({ id: hex.toUpperCase() })
    await flush(DAY)
    expect(scoresOn(hex)).toMatchObject([{ environment: 'default' }])
  })

  test("an erasure deletes the user's scores, and no others", async () => {
    const [id, other] = [await newTrace({ userId: 'leaver' }), await newTrace()]
    await send(vote(id, 'down', { comment: 'Wrong' }), vote(other, 'down'))
    await label(id, { correction: 'Right' })
    await flush()
    expect(scoresOn(id).length).toBeGreaterThan(2)
    await ok('POST', '/erasures', { userId: 'leaver', confirm: true })
    await flush()
    expect([valuesOn(id), valuesOn(other)]).toEqual([[], ['down']])
    await flush(16 * MINUTE)
    expect(await app.context.db.prisma.outbox.count({ where: { kind: 'delete-score' } })).toBe(0)
  })

  test('100 votes take one request', async () => {
    const id = await newTrace()
    const before = writes().length
    await send(...Array.from({ length: 100 }, () => vote(id, 'up', { voter: unique('v') })))
    await flush()
    expect(scoresOn(id)).toHaveLength(100)
    expect(writes()).toHaveLength(before + 1)
  })

  test('unverified votes on one trace are capped', async () => {
    const id = await newTrace()
    await app.feedback(Array.from({ length: 14 }, () => vote(id, 'up', { voter: unique('v') })))
    await flush()
    expect(scoresOn(id).map(({ metadata }) => metadata.verified)).toEqual(Array(10).fill(false))
  })

  test('signals go only if chosen', async () => {
    const [before, after] = [await newTrace(), await newTrace()]
    await send(event('regenerate', before))
    await flush()
    await ok('PATCH', '/settings/langfuse', { sendSignals: true })
    await send(event('regenerate', after))
    await flush()
    await ok('PATCH', '/settings/langfuse', { sendSignals: false })
    expect([valuesOn(before), valuesOn(after)]).toEqual([[], ['regenerate']])
  })

  test('a label follows filings, merges and its withdrawal', async () => {
    const id = await newTrace()
    const tone = await ok('POST', '/categories', { name: 'Tone' })
    const style = await ok('POST', '/categories', { name: 'Style' })
    const saved = await label(id, { note: 'Rude', correction: 'Sorry' })
    await flush()
    expect(scoresOn(id).find(({ value }) => value === 'fail').comment).toBe('Rude')
    await ok('POST', '/taxonomy/filings', { labelIds: [saved.id], add: [tone.id], remove: [] })
    await flush()
    expect(valuesOn(id)).toEqual(['Sorry', 'Tone', 'fail'])
    const change = { kind: 'merge', sourceIds: [tone.id], targetId: style.id }
    await ok('POST', '/taxonomy/changes', { change })
    await flush()
    expect(valuesOn(id)).toEqual(['Sorry', 'Style', 'fail', 'withdrawn'])

    await ok('POST', '/labels/undo', { traceId: id, annotator: 'ann' })
    await flush()
    expect(valuesOn(id)).toEqual(Array(4).fill('withdrawn'))
    // The day's deletions are used up, which holds up nothing else.
    langfuse.failNext({ status: 429, retryAfter: 3600 })
    await flush(16 * MINUTE)
    await label(id, { verdict: 'pass' })
    await flush()
    expect(valuesOn(id)).toContain('pass')
    await flush(61 * MINUTE)
    expect(valuesOn(id)).toEqual(['pass', 'withdrawn', 'withdrawn'])
  })

  test.each([
    [{ status: 207, times: 2 }, 'a retry by hand'],
    [{ status: 401 }, 'a retry by hand'],
    [{ status: 500 }, 'a pause'],
    [{ status: 429, retryAfter: 50 }, 'a pause'],
  ])('a score that meets %o arrives after %s', async (failure, cure) => {
    const id = await newTrace()
    langfuse.failNext(failure)
    await send(vote(id))
    await flush()
    await flush(failure.retryAfter ? 30_000 : 0)
    expect(valuesOn(id)).toEqual([])
    expect((await ok('GET', '/outbox')).failed).toBe(cure === 'a pause' ? 0 : 1)
    if (cure !== 'a pause') await ok('POST', '/outbox/retry', {})
    await flush(MINUTE)
    expect(valuesOn(id)).toEqual(['down'])
  })

  test('a dataset survives a conflict and an outage, and only its changes are sent', async () => {
    const ids = [await newTrace(), await newTrace(), await newTrace()]
    for (const id of ids) await label(id, { correction: 'Only 30 days.' })
    await ok('POST', '/datasets', { name: 'refunds' })
    await ok('POST', '/datasets/refunds/cases', { traceIds: ids })
    await flush()
    const push = (version?) => ok('POST', '/langfuse/datasets/push', { name: 'refunds', version })
    const items = () => ids.map((id) => langfuse.datasetItems().find((i) => i.sourceTraceId === id))

    // Room for the dataset and two items.
    await ok('PATCH', '/settings/langfuse', { requestsPerMinute: 3 })
    app.clock.advance(2 * MINUTE)
    await push()
    await flush()
    expect(langfuse.datasetItems()).toHaveLength(2)
    await langfuse.close()
    await flush(2 * MINUTE)
    await langfuse.restart()
    langfuse.failNext({ status: 409 })
    await flush(2 * MINUTE)
    await flush(2 * MINUTE)
    expect(items().map((item) => item.expectedOutput)).toEqual(Array(3).fill('Only 30 days.'))

    await ok('PATCH', '/settings/langfuse', { requestsPerMinute: 1000 })
    await ok('POST', '/datasets/refunds/versions', {})
    const [cleared, retired, removed] = items().map(({ metadata }) => metadata.tellback.id)
    const before = writes('/dataset-items').length
    await push()
    await flush()
    await push(1)
    await flush()
    expect(writes('/dataset-items')).toHaveLength(before)

    await ok('PATCH', `/datasets/refunds/cases/${cleared}`, { correction: null })
    await ok('PATCH', `/datasets/refunds/cases/${retired}`, { retired: true })
    await ok('DELETE', `/datasets/refunds/cases/${removed}`)
    await push()
    await flush()
    expect(items().map(({ status }) => status)).toEqual(['ACTIVE', 'ARCHIVED', 'ARCHIVED'])
    expect(items()[0].expectedOutput).toBe('')
    await push(1)
    await flush()
    expect(langfuse.datasetItems().map(({ status }) => status)).toEqual(Array(3).fill('ACTIVE'))

    const { traceId, annotator } = (await ok('GET', `/datasets/refunds/cases/${cleared}`)).origin
    await ok('POST', '/labels/undo', { traceId, annotator })
    await push()
    await flush()
    expect(items().map(({ status }) => status)).toEqual(Array(3).fill('ARCHIVED'))
  })

  test('the item of a cut case expects the right call, and carries the rest', async () => {
    const correctCall = { name: 'find', arguments: '{"order":107505301260286111}' }
    const fields = {
      failingStep: { index: 0, kind: 'tool', name: 'cancel', arguments: '{}' },
      afterCut: { toolResults: [{ name: 'cancel', result: 'Done' }], documents: [] },
      correctCall,
      correction: 'It ships today.',
      checks: [{ type: 'tool_not_called', value: 'cancel', arguments: '{}' }],
      grades: [{ text: 'Cancelled.', toolCalls: [], verdict: 'fail', by: 'ann' }],
    }
    const cases = [{ input: [{ role: 'user', content: 'Where is it?' }], ...fields }]
    await ok('POST', '/datasets/cut/cases/import', { cases })
    await ok('POST', '/langfuse/datasets/push', { name: 'cut' })
    await flush()
    const item = langfuse.datasetItems().find(({ datasetName }) => datasetName === 'cut')
    expect(item.expectedOutput).toEqual({ toolCall: correctCall })
    expect(item.metadata.tellback).toMatchObject(fields)
  })

  test('items that came from Langfuse are not pushed back beside themselves', async () => {
    langfuse.addDataset('theirs', [{ id: 'their-1', input: 'Hi', expectedOutput: 'Hello' }])
    await ok('POST', '/langfuse/datasets/import', { name: 'theirs' })
    await flush()
    expect((await ok('GET', '/datasets/theirs/cases')).cases).toHaveLength(1)
    await ok('POST', '/langfuse/datasets/push', { name: 'theirs' })
    await flush()
    const items = langfuse.datasetItems().filter(({ datasetName }) => datasetName === 'theirs')
    expect(items).toMatchObject([{ id: 'their-1', status: 'ACTIVE' }])
  })

  test('an unknown dataset is refused at once', async () => {
    const reply = await app.api('POST', '/api/v1/langfuse/datasets/push', { name: 'nope' })
    expect(reply.status).toBe(404)
  })

  test('scores go to /scores, with their time, once /ingestion is gone', async () => {
    const id = await newTrace()
    langfuse.failNext({ status: 404 })
    await send(vote(id))
    await flush()
    expect(valuesOn(id)).toEqual(['down'])
    expect(writes('/scores')[0].body.timestamp).toBe(writes().at(-1).body.batch[0].timestamp)
  })

  test('nothing goes for a trace that only a browser told of, or for what was imported', async () => {
    const [browser, id] = [unique(), await newTrace()]
    await app.feedback([event('shown', browser, { question: 'Hi', answer: 'No' }), vote(browser)])
    await send(vote(id, 'down', { voter: 'import' }), vote(id, 'up', { voter: 'langfuse:1' }))
    await label(id, { annotator: 'langfuse:kim' })
    await label(browser)
    await flush()
    expect([...valuesOn(browser), ...valuesOn(id)]).toEqual([])
  })
})
