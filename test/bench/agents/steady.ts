import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'

/** Seeds 1 and 2 filled the server. */
let seed = 2

/** Starts traffic at half the peak. The function that it gives ends it, and adds its statuses. */
export async function startHalfPeak({ url }, { chats, dialects }, peak, statuses) {
  const options = { url, chats, dialects, perSecond: peak / 2, seed: ++seed }
  const sender = fork(join(import.meta.dirname, 'steady-sender.ts'), [JSON.stringify(options)])
  const gone = new AbortController()
  sender.once('exit', () => gone.abort(new Error('The sender of traffic ended early')))
  await once(sender, 'message', { signal: gone.signal })
  return async () => {
    sender.send('stop')
    const [counts] = await once(sender, 'message', { signal: gone.signal })
    sender.disconnect()
    for (const [status, count] of Object.entries(counts)) statuses.add(status, count)
  }
}
