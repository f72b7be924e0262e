import { afterEach, describe, expect, test, vi } from 'vitest'
import {
  decide,
  differenceInterval,
  meanInterval,
} from '../../../server/features/monitor/experiments/inference.js'
import { createTellback } from '../../../server/sdk/index.js'
import { SCENARIOS, simulate } from '../../bench/experiments.bench.js'

describe('the comparison', () => {
  const arms = (...users) =>
    users.map((count, index) => ({
      name: `v${index}`,
      users: count,
      expectedShare: 1 / users.length,
    }))
  const clear = (value) => ({ value, low: value - 0.01, high: value + 0.01 })

  test.each(Object.keys(SCENARIOS).filter((name) => name.startsWith('A/A')))(
    'read daily, calls a winner in at most 5% of runs: %s',
    (name) => {
      const { anyWinner, naiveWinner } = simulate({ ...SCENARIOS[name], users: 1500 }, 100)
      expect(anyWinner).toBeLessThanOrEqual(0.05)
      expect(naiveWinner).toBeGreaterThan(0.5)
    },
  )

  test('finds a rate that fell from 10% to 7%', () => {
    expect(simulate(SCENARIOS['10% to 7%, 4,000 users'], 40).lastWins).toBeGreaterThan(0.6)
  })

  test('the baseline wins only when every variant loses', () => {
    const three = arms(500, 500, 500)
    expect(decide(three, [null, clear(0.1), clear(0.2)], 'down').winner).toBe('v0')
    expect(decide(three, [null, clear(0.1), clear(0)], 'down').verdict).toBe('undecided')
    expect(decide(three, [null, clear(0.1), clear(0.2)], 'up').winner).toBe('v2')
  })

  test('a split off its weights withholds the winner', () => {
    expect(decide(arms(5000, 4400), [null, clear(-0.1)], 'down')).toEqual({
      verdict: 'split_off',
      winner: null,
    })
  })

  test('a rate with no hits is not certain, and rounding is no difference', () => {
    expect(meanInterval({ users: 200, sum: 0, squares: 0 }, true).high).toBeCloseTo(0.019, 3)
    const steady = { users: 200, sum: 140, squares: 98 }
    const difference = differenceInterval(
      steady,
      { ...steady, sum: 140 + 1e-11 },
      { rivals: 1, isRate: false },
    )
    expect(difference.low).toBeLessThan(0)
  })
})

describe('assignment', () => {
  afterEach(() => vi.useRealTimers())

  const running = (name) => ({
    name,
    variants: [
      { name: 'baseline', weight: 50, text: 'Old', tag: `${name}/1/baseline` },
      { name: 'concise', weight: 50, text: 'New', tag: `${name}/1/concise` },
    ],
  })
  const serving =
    (...experiments) =>
    async () =>
      Response.json({ experiments })
  const UNCOUNTED = { variant: 'baseline', tag: undefined, segments: {}, attributes: {} }

  function client(respond = serving(running('support-tone'))) {
    vi.useFakeTimers()
    const fetch = vi.fn(respond)
    const onError = vi.fn()
    const tellback = createTellback({ url: 'http://127.0.0.1', secretKey: 'sk', fetch, onError })
    return { ...tellback, fetch, onError }
  }

  test('follows the documented test vectors, with one request', async () => {
    const { assign, fetch } = client()
    const chosen = await Promise.all(
      ['user-1', 'user-2', '用户7'].map((id) => assign('support-tone', id)),
    )
    expect(chosen.map(({ variant }) => variant)).toEqual(['concise', 'concise', 'baseline'])
    expect(fetch).toHaveBeenCalledOnce()
  })

  test('a server that hangs costs 300 ms, and later calls do not wait', async () => {
    const { assign } = client(() => new Promise(() => {}))
    const first = assign('support-tone', 'user-1')
    await vi.advanceTimersByTimeAsync(300)
    expect(await first).toEqual(UNCOUNTED)
    expect(await assign('support-tone', 'user-1')).toEqual(UNCOUNTED)
  })

  test('an outage keeps the copy for five minutes, then gives its baseline uncounted', async () => {
    const { assign, fetch, onError } = client()
    const before = await assign('support-tone', 'user-1')
    expect(before.text).toBe('New')
    fetch.mockRejectedValue(new Error('refused'))
    await vi.advanceTimersByTimeAsync(290_000)
    expect(await assign('support-tone', 'user-1')).toEqual(before)
    await vi.advanceTimersByTimeAsync(10_000)
    expect(await assign('support-tone', 'user-1')).toEqual({ ...UNCOUNTED, text: 'Old' })
    expect(onError).toHaveBeenCalledOnce()

    fetch.mockImplementation(serving(running('support-tone')))
    await vi.advanceTimersByTimeAsync(10_000)
    await assign('support-tone', 'user-1')
    await vi.waitFor(async () => expect(await assign('support-tone', 'user-1')).toEqual(before))
  })

  test('an unknown experiment gets the baseline uncounted, and is reported once', async () => {
    const { assign, onError } = client()
    expect(await assign('typo', 'user-1')).toEqual(UNCOUNTED)
    await assign('typo', 'user-2')
    expect(onError.mock.calls.map(([error]) => error.message)).toEqual([
      'Tellback: there is no experiment "typo"',
    ])
  })

  test('tags that would get the trace refused are left off, and reported', async () => {
    const names = 'abcdefg'.split('').map((letter) => letter.repeat(32))
    const { assign, combine, onError } = client(serving(...names.map(running)))
    const { segments } = combine(...(await Promise.all(names.map((name) => assign(name, 7)))))
    expect(segments.variant.split(',')).toHaveLength(5)
    expect(onError).toHaveBeenCalledTimes(2)
  })
})
