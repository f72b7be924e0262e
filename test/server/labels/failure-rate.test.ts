import { describe, expect, test } from 'vitest'
import { SAMPLE_PERIOD_MS } from '../../../server/features/traces/index.js'
import { wilson } from '../../../server/platform/statistics/wilson.js'
import { event, storeTraces, trace, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const rateOf = async (app) => (await app.api('GET', '/api/v1/failure-rate')).body
const label = (app, traceId, verdict, fields = {}) =>
  app.api('POST', '/api/v1/labels', { traceId, annotator: 'ana', verdict, ...fields })
const claim = async (app, lane) =>
  (await app.api('POST', '/api/v1/queue/claim', { annotator: 'ana', lane })).body.item?.traceId
const tracesOf = (length, prefix, fields = {}) =>
  Array.from({ length }, (_, index) => trace({ id: `${prefix}-${index}`, ...fields }))
const weeksAgo = (weeks) => new Date(Date.now() - weeks * SAMPLE_PERIOD_MS).toISOString()

async function labelLane(app, lane, most = Infinity) {
  for (let labelled = 0; labelled < most; labelled++) {
    const traceId = await claim(app, lane)
    if (!traceId) return
    await label(app, traceId, traceId.startsWith('fine') ? 'pass' : 'fail')
  }
}

describe('as a project is reviewed', () => {
  const app = useTestServer()
  const flagged = tracesOf(8, 'flagged')

  test('traces from browsers or from staging leave the rate unknown', async () => {
    await app.feedback([event('shown', 'page', { question: 'Hi', answer: 'No' }), vote('page')])
    await storeTraces(app, trace({ segments: { environment: 'staging' } }))
    await app.settle()
    expect((await label(app, 'page', 'fail')).status).toBe(200)
    expect(await rateOf(app)).toMatchObject({ status: 'unknown', reason: 'no_unselected_traces' })
  })

  test('labels from the priority order give no rate', async () => {
    await storeTraces(app, ...flagged, ...tracesOf(2, 'silent'), ...tracesOf(30, 'fine'))
    await app.feedback([...flagged.map(({ id }) => vote(id)), vote('silent-0', 'up')])
    await app.settle()
    await labelLane(app, 'priority')
    expect(await rateOf(app)).toMatchObject({
      status: 'unknown',
      reason: 'no_labelled_sample',
      periods: [{ traces: 40, covered: false }],
    })
  })

  test('a label from the priority order counts only once the random lane reaches it', async () => {
    await labelLane(app, 'random', 10)
    const order = await app.context.db.prisma.trace.findMany({
      where: { samplePeriod: { not: null } },
      orderBy: { sampleRank: 'asc' },
    })
    const lastServed = order.filter(({ id }) => !id.startsWith('flagged'))[9]
    const reached = order.slice(0, order.indexOf(lastServed) + 1)
    expect(await rateOf(app)).toMatchObject({
      sampleSize: reached.length,
      failures: reached.filter(({ id }) => !id.startsWith('fine')).length,
    })
  })

  test('a whole walk gives the true rate, its categories and the silent failures', async () => {
    await labelLane(app, 'random')
    const category = { name: 'Invented policy', definition: 'States a rule that we do not have.' }
    const { id } = (await app.api('POST', '/api/v1/categories', category)).body
    for (const one of flagged.slice(0, 4)) await label(app, one.id, 'fail', { categoryIds: [id] })
    expect(await rateOf(app)).toMatchObject({
      failure: wilson(0.25, 40),
      sampleSize: 40,
      unlabelled: 0,
      shareOf: { traces: 40 },
      categories: [{ id, name: category.name, failures: 4, rate: 0.1 }],
      silent: { failures: 2, share: { rate: 0.2 } },
    })
  })

  test('a trace that annotators disagree on leaves the rate', async () => {
    await label(app, 'fine-0', 'fail', { annotator: 'bo' })
    expect(await rateOf(app)).toMatchObject({ sampleSize: 39, unlabelled: 1, failures: 10 })
  })
})

describe('over several periods', () => {
  const app = useTestServer()

  test('a period counts by its size and its traces by their sampling rate', async () => {
    await storeTraces(app, ...tracesOf(4, 'failed', { startedAt: weeksAgo(2) }))
    await labelLane(app, 'random')
    await storeTraces(app, ...tracesOf(18, 'fine', { startedAt: weeksAgo(1), samplingRate: 0.5 }))
    await labelLane(app, 'random', 3)
    const { failure, sampleSize, effectiveSize } = await rateOf(app)
    expect(failure.rate).toBeCloseTo(4 / (4 + 36))
    expect(sampleSize).toBe(7)
    expect(effectiveSize).toBeCloseTo(40 ** 2 / (4 + 3 * 12 ** 2))
  })

  test('the latest five are shown, and those with no labelled sample are not covered', async () => {
    await storeTraces(app, ...[0, 3, 4, 9].map((weeks) => trace({ startedAt: weeksAgo(weeks) })))
    const { periods, shareOf } = await rateOf(app)
    expect(periods.map(({ covered }) => covered)).toEqual([false, true, true, false, false])
    const first = await app.context.db.prisma.trace.findFirst({ where: { id: 'failed-0' } })
    expect(shareOf).toEqual({
      traces: 22,
      start: first.occurredAt.toISOString(),
      end: periods[1].end,
    })
  })
})
