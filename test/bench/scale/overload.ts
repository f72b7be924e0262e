import { setTimeout as pause } from 'node:timers/promises'
import { scenarios } from '../ingest-scenarios.js'
import { sendLoad } from '../load.js'
import { residentMegabytes } from '../measure.js'

const SECONDS = 20
const CONNECTIONS = 400

/** Far more traces than can be stored: 500 a request, on hundreds of connections. */
export async function overload(app) {
  const scenario = { ...scenarios.find(({ name }) => name === 'traces x50'), size: 500 }
  const sizes = []
  const watch = setInterval(() => sizes.push(residentMegabytes(app.pid)), 500)
  const { statuses, errors } = await sendLoad(app.url, scenario, SECONDS, CONNECTIONS)
  clearInterval(watch)
  while ((await app.api('GET', '/readyz')).status !== 200) await pause(500)
  await app.call('GET', '/queue')
  return { ...statuses, 'No reply': errors, 'Most memory, MB': Math.max(...sizes) }
}
