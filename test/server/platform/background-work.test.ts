import { expect, test, vi } from 'vitest'
import { groupCommit } from '../../../server/platform/group-commit.js'
import { enqueueLater } from '../../../server/platform/jobs/enqueue.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer({ TELLBACK_LOG_LEVEL: 'silent' })

test('one failing entry waits alone while the rest of its batch is done', async () => {
  const { jobs, db } = app.context
  const done = []
  let broken = true
  jobs.handle('trial', async (_sql, entries) => {
    if (broken && entries.includes(5)) throw new Error('bad entry')
    return () => done.push(...entries)
  })
  const work = [1, 2, 3, 4, 5, 6, 7].map((entry) => ({ entry, at: +app.clock.now() + 60_000 }))
  await enqueueLater(db.pool, 'trial', work)
  expect(await jobs.backlog()).toBe(0)

  app.clock.advance(62_000)
  await vi.waitFor(async () => expect(await jobs.backlog()).toBe(1), 10_000)
  expect(done.toSorted((a, b) => a - b)).toEqual([1, 2, 3, 4, 6, 7])

  broken = false
  app.clock.advance(3_600_000)
  await app.settle()
  expect(done).toContain(5)
})

test('writes that queue together share a commit, and a bad one fails alone', async () => {
  const groups = []
  const commit = groupCommit(async (parts) => {
    groups.push(parts)
    if (parts.includes('bad')) throw new Error('refused')
  })
  const outcomes = await Promise.allSettled(['a', 'bad', 'b'].map((part) => commit(part, 1)))
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled'])
  expect(groups[0]).toEqual(['a', 'bad', 'b'])
})

test('large requests past what the process can hold get 503, and the others are stored', async () => {
  const send = (id) =>
    app.api('POST', '/api/v1/traces', {
      traces: [{ id, input: 'Hi', output: 'Hello' }],
      padding: ' '.repeat(10e6),
    })
  // The key is read afresh now, so that no request needs the database before its body is read.
  app.clock.advance(60_000)
  await app.api('GET', '/api/v1/categories')
  const blocker = await app.context.db.pool.connect()
  await blocker.query('BEGIN; LOCK TABLE "Trace"')
  const replies = Array.from({ length: 6 }, (_, index) => send(`large-${index}`))
  const refused = await Promise.race(replies).finally(async () => {
    await blocker.query('ROLLBACK')
    blocker.release()
  })
  expect([refused.status, refused.headers.has('retry-after')]).toEqual([503, true])
  const statuses = (await Promise.all(replies)).map(({ status }) => status)
  expect(statuses.filter((status) => status === 200)).toHaveLength(5)
  expect((await send('later')).status).toBe(200)
})
