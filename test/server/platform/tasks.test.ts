import { expect, test } from 'vitest'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../server/platform/clock.js'
import { enqueue } from '../../../server/platform/jobs/enqueue.js'
import { handleAsTask } from '../../../server/platform/tasks/handle-as-task.js'
import { LEASE_MS, newLease, takeLease } from '../../../server/platform/tasks/leases.js'
import { createTasks } from '../../../server/platform/tasks/tasks.js'
import { kindsOf, storeTraces, trace, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { visitor } from '../access/visitor.js'

const app = useTestServer()
const YEAR_MS = 365 * DAY_MS
const patiently = { timeout: 20_000 }
const nothing = async () => {}
const fromNow = (ms) => new Date(+app.clock.now() + ms)

function closedGate() {
  let open
  const promise = new Promise<void>((resolve) => (open = resolve))
  return { promise, open }
}

function anotherReplica() {
  const { db, clock, jobs, log } = app.context
  return createTasks(db, clock, jobs, log)
}

test('a task runs in one place at a time, and is free again once it ends', async () => {
  const { tasks } = app.context
  const other = anotherReplica()
  const gate = closedGate()
  expect(await tasks.start('once', () => gate.promise)).toBe(true)
  expect([await tasks.start('once', nothing), await other.start('once', nothing)]).toEqual([
    false,
    false,
  ])
  expect(await other.isRunning('once')).toBe(true)
  gate.open()
  await tasks.ended('once')
  expect(await other.start('once', nothing)).toBe(true)
  await other.stop()
})

test('a holder whose lease lapsed and was taken over is told to stop', async () => {
  const other = anotherReplica()
  const gate = closedGate()
  let seen
  await other.start('lapsing', async ({ isHeld, signal }) => {
    await gate.promise
    seen = { held: await isHeld(), aborted: signal.aborted }
  })
  app.clock.advance(LEASE_MS + 1)
  expect(await other.start('lapsing', nothing)).toBe(false)
  expect(await app.context.tasks.start('lapsing', nothing)).toBe(true)
  gate.open()
  await other.ended('lapsing')
  expect(seen).toEqual({ held: false, aborted: true })
})

test('a lease that was taken a year ahead holds nothing up', async () => {
  const { db, tasks } = app.context
  await takeLease(db.pool, newLease('ahead'), fromNow(YEAR_MS), [])
  expect(await tasks.isRunning('ahead')).toBe(false)
  expect(await tasks.start('ahead', nothing)).toBe(true)
})

test('schedules that were set a year ahead come back', async () => {
  const { prisma } = app.context.db
  const { projectId } = app
  const ahead = fromNow(YEAR_MS)
  const schedule = { weekday: 1, hour: 6, push: false }
  await prisma.dataset.create({
    data: { projectId, name: 'weekly', createdAt: ahead, schedule, nextFreezeAt: ahead },
  })
  await prisma.alertCheck.create({ data: { projectId, hour: Math.floor(+ahead / HOUR_MS) } })
  const target = {
    dataset: 'gone',
    version: 1,
    datasetHash: '',
    cases: 0,
    host: '',
    sealedTarget: '',
  }
  await prisma.canary.create({
    data: { projectId, ...target, everyHours: 6, paused: false, nextRunAt: ahead },
  })
  app.clock.advance(6 * MINUTE_MS)
  await app.settle()
  const soon = fromNow(8 * DAY_MS)
  const recovered = async () => [
    await prisma.dataset.count({ where: { nextFreezeAt: { lt: soon } } }),
    await prisma.alertCheck.count({ where: { hour: { lt: Math.floor(+soon / HOUR_MS) } } }),
    await prisma.canary.count({ where: { nextRunAt: { lt: soon } } }),
  ]
  await expect.poll(recovered, patiently).toEqual([1, 1, 1])
})

test('queued work is backlog while it runs, holds up no vote, and outlives a bad entry', async () => {
  const gate = closedGate()
  const owed = new Set([1, 2, 3])
  let [begun, isBroken] = [false, true]
  handleAsTask(app.context, 'apply-rules', {
    findDue: async (_sql, entries) => entries.filter((entry) => owed.has(entry)),
    async work(entries) {
      begun = true
      await gate.promise
      if (isBroken && entries.includes(2)) throw new Error('a bad entry')
      for (const entry of entries) owed.delete(entry)
    },
    atOnce: 10,
  })
  await enqueue(app.context.db.pool, 'apply-rules', [...owed], app.clock.now())
  await expect.poll(() => begun, patiently).toBe(true)

  const [{ id }] = await storeTraces(app, trace())
  await app.feedback([vote(id)])
  await expect.poll(() => app.context.db.prisma.signal.count(), patiently).toBe(1)
  expect((await app.api('GET', '/readyz')).body.backlog).toBeGreaterThanOrEqual(3)

  gate.open()
  await app.context.tasks.ended('apply-rules')
  expect([...owed]).toEqual([2])
  isBroken = false
  app.clock.advance(LEASE_MS)
  expect(await kindsOf(app, id)).toEqual(['thumb_down'])
  expect(owed.size).toBe(0)
})

test('an entry whose task keeps failing is set aside alone, and can be tried again', async () => {
  const owed = new Set([1, 2, 3])
  let isBroken = true
  handleAsTask(app.context, 'apply-rules', {
    findDue: async (_sql, entries) => entries.filter((entry) => owed.has(entry)),
    async work(entries) {
      if (isBroken && entries.includes(2)) throw new Error('a bad entry')
      for (const entry of entries) owed.delete(entry)
    },
    atOnce: 10,
  })
  await enqueue(app.context.db.pool, 'apply-rules', [...owed], app.clock.now())
  async function setAsideLater() {
    app.clock.advance(LEASE_MS)
    return (await app.context.jobs.status()).setAside
  }
  await expect.poll(setAsideLater, patiently).toBe(1)
  await app.settle()
  expect([...owed]).toEqual([2])

  isBroken = false
  const owner = visitor(app.url, app.projectId)
  await owner.signIn(app.admin)
  await owner.call('POST', '/api/v1/jobs/retry')
  await app.settle()
  expect(owed.size).toBe(0)
})
