import { setTimeout as pause } from 'node:timers/promises'
import { builtServer, processKeys, startServerProcess } from '../../support/server-process.js'
import { clientOf } from '../../support/server.js'
import { median, residentMegabytes, rounded } from '../measure.js'

const admin = { email: 'admin@example.com', password: 'a long benchmark password' }
/** Node gives back the memory that starting took after about half a minute. */
const IDLE_MS = 60_000

export async function startBenchServer(env, args = builtServer) {
  const server = await startServerProcess(args, {
    ...env,
    TELLBACK_INIT_EMAIL: admin.email,
    TELLBACK_INIT_PASSWORD: admin.password,
  })
  const client = clientOf(server.url, processKeys.publicKey, processKeys.secretKey)
  /** Gives the reply's body. A refusal is quick, so it must never be timed as a success. */
  async function call(method, path, body?) {
    const reply = await client.api(method, `/api/v1${path}`, body)
    if (reply.status === 200) return reply.body
    throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`)
  }
  return { ...server, ...client, env, admin, call }
}

export async function timeRestart(app) {
  await app.stop()
  const [times, sizes] = [[], []]
  for (let round = 1; round <= 3; round++) {
    const startedAt = performance.now()
    const server = await startBenchServer(app.env)
    await server.call('GET', '/queue')
    times.push(performance.now() - startedAt)
    if (round === 3) {
      sizes.push(residentMegabytes(server.pid))
      await pause(IDLE_MS)
      sizes.push(residentMegabytes(server.pid))
    }
    await server.stop()
  }
  return {
    'Start to first queue page, ms': rounded(median(times)),
    'Memory at once, MB': sizes[0],
    'Memory after an idle minute, MB': sizes[1],
  }
}
