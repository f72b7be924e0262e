import { describe, expect, test } from 'vitest'
import { seededRandom } from '../../../server/platform/random.js'
import { queueOf, storeTraces, trace, turnsOf, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const FAILING = 'Your parcel was routed through the legacy depot.'
const PASSING = 'Your parcel arrives on Tuesday morning.'

const itemOf = async (app, id) => (await queueOf(app)).find(({ traceId }) => traceId === id)
const reasonsOf = async (app, id) => (await itemOf(app, id))?.reasons.map(({ kind }) => kind)
const configure = (app, change) => app.api('PATCH', '/api/v1/settings/ranking', change)

async function rankingOf(app) {
  await app.settle()
  return (await app.api('GET', '/api/v1/queue/ranking')).body
}

async function votedDown(app, ...traces) {
  await storeTraces(app, ...traces)
  await app.feedback(traces.map(({ id }) => vote(id)))
  await app.settle()
  return traces
}

async function label(app, traces, fails) {
  for (const labelled of traces) {
    const verdict = fails(labelled) ? 'fail' : 'pass'
    const body = { traceId: labelled.id, annotator: 'ana', verdict }
    expect((await app.api('POST', '/api/v1/labels', body)).status).toBeLessThan(300)
  }
}

const parcels = (count, fields = {}) =>
  Array.from({ length: count }, (_, n) => trace({ output: n % 2 ? FAILING : PASSING, ...fields }))
const isLegacy = ({ output }) => output === FAILING

describe('with no labels', () => {
  const app = useTestServer()

  async function followedBy(next) {
    const turns = turnsOf([
      ['Find me a table for two.', 'Casa Verde has one at seven.'],
      [next, 'Understood.'],
    ])
    await storeTraces(app, ...turns)
    return turns[0].id
  }

  test.each(["Hmm, I don't like that place.", '还没收到确认短信，怎么办？'])(
    'the wording of "%s" makes an item below a thumbs-down',
    async (next) => {
      const id = await followedBy(next)
      const [voted] = await votedDown(app, trace())
      expect(await reasonsOf(app, id)).toEqual(['wording'])
      const [worded, down] = [await itemOf(app, id), await itemOf(app, voted.id)]
      expect(worded.priority).toBeLessThan(down.priority)
    },
  )

  test.each(['No, thanks.', 'yes', 'What time do they close?', '好的，谢谢', '没有了'])(
    '"%s" makes no item',
    async (next) => expect(await itemOf(app, await followedBy(next))).toBeUndefined(),
  )

  test('an unverified vote weighs less until its trace comes', async () => {
    const id = unique()
    await app.feedback([vote(id)])
    const alone = await itemOf(app, id)
    await storeTraces(app, trace({ id }))
    expect((await itemOf(app, id)).priority - alone.priority).toBeCloseTo(1)
  })

  test('muting a kind withdraws its items, and unmuting brings them back', async () => {
    const [{ id }] = await votedDown(app, trace())
    await configure(app, { mutedKinds: ['thumb_down'] })
    expect(await itemOf(app, id)).toBeUndefined()
    expect((await rankingOf(app)).signals[0]).toMatchObject({ kind: 'thumb_down', muted: true })
    await configure(app, { mutedKinds: [] })
    expect(await reasonsOf(app, id)).toEqual(['thumb_down'])
  })

  test("a boost lifts a segment's waiting items, and makes none", async () => {
    const segments = { plan: 'pro' }
    const [pro, free] = await votedDown(app, trace({ segments }), trace())
    const [quiet] = await storeTraces(app, trace({ segments }))
    await configure(app, { boosts: [{ segment: 'plan', value: 'pro', by: 2 }] })
    const [lifted, plain] = [await itemOf(app, pro.id), await itemOf(app, free.id)]
    expect(lifted.priority - plain.priority).toBeCloseTo(2)
    expect(await itemOf(app, quiet.id)).toBeUndefined()
  })

  test('labels outside production train nothing', async () => {
    const staged = await storeTraces(app, ...parcels(40, { segments: { environment: 'staging' } }))
    const [waiting] = await storeTraces(app, trace({ output: FAILING }))
    await label(app, staged, isLegacy)
    expect((await rankingOf(app)).model).toBeNull()
    expect(await itemOf(app, waiting.id)).toBeUndefined()
  })
})

describe('with labels that follow the wording', () => {
  const app = useTestServer()

  test('the model raises a waiting trace that no rule flagged, and a thumbs-down keeps its weight', async () => {
    const [good, bad] = await storeTraces(app, ...parcels(2))
    expect(await itemOf(app, bad.id)).toBeUndefined()
    await label(app, await votedDown(app, ...parcels(40)), isLegacy)

    const { model, signals } = await rankingOf(app)
    expect(model).toMatchObject({ inUse: true, builtInScore: 0.5, learnedScore: 1 })
    expect(signals[0]).toMatchObject({ kind: 'thumb_down', labelled: 40, failed: 20 })
    expect(signals[0].weight).toBeCloseTo(3, 1)
    expect(await reasonsOf(app, bad.id)).toEqual(['learned'])
    expect(await itemOf(app, good.id)).toBeUndefined()
  })

  test('a single label waits for a pause before it refits', async () => {
    app.clock.advance(11 * 60_000)
    await app.settle()
    app.clock.advance(11 * 60_000)
    // The last fit is old now, so the first label is fitted at once.
    await label(app, await storeTraces(app, trace()), isLegacy)
    const { model } = await rankingOf(app)
    await label(app, await storeTraces(app, trace()), isLegacy)
    expect((await rankingOf(app)).model).toEqual(model)
    app.clock.advance(11 * 60_000)
    expect((await rankingOf(app)).model.labels).toBe(42)
  })
})

describe('with labels that are noise', () => {
  const app = useTestServer()

  test('the built-in weights stay in use', async () => {
    const random = seededRandom(20_270_102)
    const traces = await storeTraces(app, ...parcels(60))
    const [waiting] = await storeTraces(app, trace({ output: FAILING }))
    await label(app, traces, () => random.chance(0.5))
    expect((await rankingOf(app)).model).toMatchObject({ inUse: false })
    expect(await itemOf(app, waiting.id)).toBeUndefined()
  })
})
