import { setTimeout as pause } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { readConfig } from '../../server/platform/config.js'
import { openDatabase } from '../../server/platform/database/open.js'
import { silentLog } from './database.js'
import { processKeys, testedServer, startServerProcess } from './server-process.js'
import { clientOf } from './server.js'

const WRITERS = 6
const RETRY_MS = 50

/** A server in a process of its own, which ends with the test. */
export async function startKillable(env) {
  const server = await startServerProcess(testedServer, env)
  onTestFinished(async () => {
    await server.stop('SIGKILL')
  })
  return { ...server, ...clientOf(server.url, processKeys.publicKey, processKeys.secretKey) }
}

export const writes = {
  trace: (server, id) =>
    server.api('POST', '/api/v1/traces', { traces: [{ id, input: 'Hello', output: 'Hi' }] }),
  vote: (server, traceId) =>
    server.feedback([{ id: 'e', type: 'vote', traceId, voter: 'v', revision: 1, value: 'down' }]),
  label: (server, traceId) =>
    server.api('POST', '/api/v1/labels', { traceId, annotator: 'first', verdict: 'fail' }),
  // A labelled trace leaves the queue, so only this one shows that background work was done.
  loneVote: (server, id) => writes.vote(server, `${id}-lone`),
}

/**
 * Writers that never pause, so a fault finds requests at every stage of being stored. As real
 * clients do, they send again what was not answered, to the server that `pick` gives them.
 */
export function startLoad(pick) {
  const seen = { rounds: 0, unanswered: 0, refused: 0, wrong: [] }
  let started = 0
  let stopping = false
  let abandoned = false
  onTestFinished(() => void (stopping = abandoned = true))

  async function deliver(kind, id) {
    while (!abandoned) {
      const reply = await writes[kind](pick(), id).catch(() => null)
      if (reply?.status === 200) return
      if (!reply) seen.unanswered += 1
      else if (reply.status === 503 && reply.headers.has('retry-after')) seen.refused += 1
      else return void seen.wrong.push({ kind, id, status: reply.status, body: reply.body })
      await pause(RETRY_MS)
    }
  }

  async function write() {
    while (!stopping) {
      const id = `load-${started++}`
      for (const kind of Object.keys(writes)) await deliver(kind, id)
      seen.rounds += 1
    }
  }

  const writers = Promise.all(Array.from({ length: WRITERS }, write))
  return {
    seen,
    /** Resolves once this many more rounds of all the writes have been acknowledged. */
    async progress(rounds) {
      const goal = seen.rounds + rounds
      await expect
        .poll(() => seen.rounds, { timeout: 30_000, interval: 5 })
        .toBeGreaterThanOrEqual(goal)
    },
    async stop() {
      stopping = true
      await writers
    },
  }
}

export async function expectStoredOnce(env, { rounds, wrong }) {
  expect(wrong).toEqual([])
  const database = await openDatabase(readConfig(env), silentLog)
  const { event, item, label, labelRevision, trace } = database.prisma
  try {
    expect({
      traces: await trace.count({ where: { NOT: { id: { endsWith: '-lone' } } } }),
      events: await event.count(),
      labels: await label.count(),
      revisions: await labelRevision.count(),
      items: await item.count({ where: { traceId: { endsWith: '-lone' } } }),
    }).toEqual({
      traces: rounds,
      events: 2 * rounds,
      labels: rounds,
      revisions: rounds,
      items: rounds,
    })
  } finally {
    await database.close()
  }
}
