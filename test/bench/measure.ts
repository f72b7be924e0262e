import { execFileSync } from 'node:child_process'

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.max(Math.ceil(share * values.length) - 1, 0)]
}

export const median = (values) => quantile(values, 0.5)

export const rounded = (figure) => Number(figure.toFixed(figure < 10 ? 1 : 0))

/** Milliseconds. */
export async function timed(work) {
  const startedAt = performance.now()
  await work()
  return performance.now() - startedAt
}

export async function timesOf(count, work) {
  const times = []
  while (times.length < count) times.push(await timed(() => work(times.length)))
  return times
}

export function residentMegabytes(pid) {
  return Math.round((Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) * 1024) / 1e6)
}
