import { expect, test } from 'vitest'
import { seededRandom } from '../../../server/platform/random.js'
import { drawReplay, explainReplay, REPLAYS } from '../../support/replays.js'

const SENTENCES = {
  'a new hard channel':
    /The traffic changed, not the system: channel “partner” is new, at 1[345]\.\d%/,
  'a regression':
    /rose, and no one segment stands out\. Meanwhile, promptVersion “v2” now serves 100\.0%/,
  'a regression in one channel':
    /like for like, channel “email” went from 1\d\.\d% to [34]\d\.\d%\.$/,
  'both at once': /Two things changed.*channel “partner” is new.*rose, and no one/,
  'a harmless new prompt': /That is within noise\.$/,
  'no change': /That is within noise\.$/,
}

test.each(Object.keys(REPLAYS))('replays of %s get the right sentence', (name) => {
  const random = seededRandom(4711)
  const found = Array.from({ length: 12 }, () =>
    explainReplay(drawReplay(random, REPLAYS[name], 5000)),
  )
  const right = found.filter(
    ({ cause, sentence }) => cause === REPLAYS[name].cause && SENTENCES[name].test(sentence),
  )
  expect(right.length, found.map(({ sentence }) => sentence).join('\n')).toBeGreaterThanOrEqual(11)
  for (const { mix, within, change } of found) expect(mix + within).toBeCloseTo(change)
})

const group = (channel, count, failures, more = {}) =>
  Array.from({ length: count }, (_, index) => ({
    segments: { channel, ...more },
    failed: index < failures,
  }))

test('a regression that easier traffic hides is still found', () => {
  const found = explainReplay({
    before: [...group('easy', 2000, 100), ...group('hard', 2000, 500)],
    after: [...group('easy', 3000, 300), ...group('hard', 1000, 300)],
  })
  expect(found).toMatchObject({ cause: 'both', change: 0 })
  expect(found.within).toBeCloseTo(0.05)
})

test('two segments that move in opposite ways are both named', () => {
  const found = explainReplay({
    before: [...group('web', 2000, 200), ...group('app', 2000, 400)],
    after: [...group('web', 2000, 400), ...group('app', 2000, 200)],
  })
  expect(found.cause).toBe('within')
  expect(new Set(found.withinDrivers.map(({ value }) => value))).toEqual(new Set(['app', 'web']))
})

test('a handful of answers explains nothing', () => {
  const found = explainReplay({ before: group('web', 20, 0), after: group('web', 20, 20) })
  expect(found).toMatchObject({ cause: 'none', unknown: 'too_little_data' })
})

const [old, fresh] = [{ model: 'm1' }, { model: 'm2' }]

test.each([
  {
    name: 'a new channel on a new model may be either',
    before: group('web', 600, 60, old),
    after: [...group('web', 300, 30, old), ...group('app', 300, 105, fresh)],
    says: /may be the traffic or the system.*channel “app” is new.*model “m2”/,
  },
  {
    name: 'a bad release that serves a part of the traffic is named',
    before: group('web', 600, 60, { appVersion: '1.0' }),
    after: [
      ...group('web', 480, 48, { appVersion: '1.0' }),
      ...group('web', 120, 72, { appVersion: '1.1' }),
    ],
    says: /like for like, appVersion “1.1” now serves 20.0%, with a rate of 60.0%\.$/,
  },
  {
    name: 'traffic that all moved has no like for like',
    before: group('web', 600, 60),
    after: group('partner', 600, 200),
    says: /no like-for-like traffic to compare: channel “partner”/,
  },
  {
    name: 'naming the hard part of old traffic changes nothing',
    before: group('web', 600, 120),
    after: [...group('web', 450, 45), ...group('web-support', 150, 75)],
    says: /within noise/,
  },
])('$name', ({ says, ...periods }) => {
  expect(explainReplay(periods).sentence).toMatch(says)
})
