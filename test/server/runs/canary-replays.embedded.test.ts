import { expect, test } from 'vitest'
import { comparePeriods } from '../../../server/features/runs/canary/compare-periods.js'
import { seededRandom } from '../../../server/platform/random.js'
import { drawReplay, explainReplay, REPLAYS } from '../../support/replays.js'

const runOf = (passes, fields = {}) => ({
  setup: 'one',
  status: 'ran',
  outcomes: Object.fromEntries(passes.map((passed, index) => [`case-${index}`, passed])),
  ...fields,
})
const failing = (count, fields = {}) =>
  runOf(
    Array.from({ length: 30 }, (_, index) => index >= count),
    fields,
  )

/** 30 cases, of which 3 always fail. Each result flips 5% of the time. */
function drawCanary(random, broken, runsAfter = 4) {
  const runs = (count, failures) =>
    Array.from({ length: count }, () =>
      runOf(Array.from({ length: 30 }, (_, index) => index >= failures !== random.chance(0.05))),
    )
  return comparePeriods(runs(28, 3), runs(runsAfter, 3 + broken))
}

test.each([
  { live: 'a new hard channel', broken: 0, verdict: 'inputs', says: /so the inputs changed/ },
  { live: 'a regression', broken: 8, verdict: 'system', says: /so the system changed/ },
])('replays of $live blame the $verdict', ({ live, broken, verdict, says }) => {
  const random = seededRandom(4711)
  const found = Array.from({ length: 10 }, () =>
    explainReplay(drawReplay(random, REPLAYS[live], 4000), { canary: drawCanary(random, broken) }),
  )
  const right = found.filter(
    ({ canary, sentence }) => canary.verdict === verdict && says.test(sentence),
  )
  expect(right.length).toBeGreaterThanOrEqual(9)
})

test.each([
  { broken: 0, runs: 4, right: 'flat', wrong: 'down', least: 190 },
  { broken: 0, runs: 1, right: 'flat', wrong: 'down', least: 150 },
  { broken: 8, runs: 4, right: 'down', wrong: 'flat', least: 190 },
  { broken: 8, runs: 1, right: 'down', wrong: 'flat', least: 170 },
])('with $broken cases broken, $runs runs are mostly $right and seldom $wrong', (scenario) => {
  const random = seededRandom(99)
  const states = Array.from(
    { length: 200 },
    () => drawCanary(random, scenario.broken, scenario.runs).state,
  )
  const count = (wanted) => states.filter((state) => state === wanted).length
  expect(count(scenario.right)).toBeGreaterThanOrEqual(scenario.least)
  expect(count(scenario.wrong)).toBeLessThanOrEqual(5)
})

test('two cases that fail in a hundred runs are still two cases', () => {
  const [before, after] = [0, 2].map((count) => Array(100).fill(failing(count)))
  expect(comparePeriods(before, after)).toMatchObject({ state: 'unclear', cases: 30 })
})

test('a case that could not be run is left out of both periods', () => {
  const partial = runOf(Array(20).fill(true))
  const before = runOf([...Array(20).fill(true), ...Array(10).fill(false)])
  expect(comparePeriods([before], [partial])).toEqual({
    state: 'flat',
    cases: 20,
    before: 1,
    after: 1,
  })
})

test.each([
  { state: 'no_runs', after: [] },
  { state: 'unreachable', after: [failing(0), failing(30, { status: 'unreachable' })] },
  { state: 'other_version', after: [failing(20, { setup: 'two' })] },
])('the canary cannot tell when it is $state, and the segments still speak', ({ state, after }) => {
  const periods = drawReplay(seededRandom(1), REPLAYS['a new hard channel'], 4000)
  const found = explainReplay(periods, { canary: comparePeriods([failing(0)], after) })
  expect(found.canary).toMatchObject({ state, verdict: 'cannot_tell' })
  expect(found.sentence).toMatch(/The traffic changed.*The canary cannot tell/)
})

test('when the canary and the segments disagree, the sentence draws one conclusion', () => {
  const explain = (live, failures, language = 'en') =>
    explainReplay(drawReplay(seededRandom(1), REPLAYS[live], 4000), {
      canary: comparePeriods([failing(0)], [failing(failures)]),
      language,
    })
  const fell = explain('a new hard channel', 9)
  expect(fell).toMatchObject({ cause: 'mix', canary: { verdict: 'system' } })
  expect(fell.sentence).toMatch(/so the system changed.*“partner” is new/)
  expect(fell.sentence).not.toContain('not the system')
  expect(explain('a new hard channel', 9, 'zh').sentence).not.toContain('不是系统')

  const held = explain('a regression', 0)
  expect(held).toMatchObject({ cause: 'within', canary: { verdict: 'inputs' } })
  expect(held.sentence).toMatch(/so the inputs changed.*“v2”.*no canary case covers/)
  expect(held.sentence).not.toContain('does not explain')

  const alone = explain('no change', 9)
  expect(alone.canary.verdict).toBeNull()
  expect(alone.sentence).toMatch(/within noise\. The canary fell, however/)
})
