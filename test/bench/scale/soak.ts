import { residentMegabytes } from '../measure.js'
import { measurePeak, reviewOne, sendSteadily } from './live-work.js'

const MINUTES = 10

/** Ten minutes at half the peak, with the server's memory and backlog after each. */
export async function soak(app) {
  const perSecond = Math.round((await measurePeak(app)) / 2)
  const table = {}
  for (let minute = 1; minute <= MINUTES; minute++) {
    await Promise.all([sendSteadily(app, perSecond, 60_000), reviewOne(app)])
    const { backlog } = (await app.api('GET', '/readyz')).body
    table[`Minute ${minute}`] = { 'traces/s': perSecond, MB: residentMegabytes(app.pid), backlog }
  }
  return table
}
