import { expect, test } from 'vitest'
import { seededRandom } from '../../../server/platform/random.js'
import { drawReplay, explainReplay, REPLAYS } from '../../support/replays.js'

const SENTENCES = {
  'a new hard channel':
    /The traffic changed, not the system: channel “partner” is new, at 1[345]\.\d%/,
  'a regression': /rose across the board\. Meanwhile, promptVersion “v2” now serves 100\.0%/,
  'a regression in one channel':
    /like for like, channel “email” went from 1\d\.\d% to [34]\d\.\d%\.$/,
  'both at once': /Two things changed.*channel “partner” is new.*rose across the board/,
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

const group = (channel, count, failures) =>
  Array.from({ length: count }, (_, index) => ({ segments: { channel }, failed: index < failures }))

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
