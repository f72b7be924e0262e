import { expect, onTestFinished, test } from 'vitest'
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../server/platform/clock.js'
import { enqueue } from '../../../server/platform/jobs/enqueue.js'
import { takeBatch } from '../../../server/platform/jobs/take-batch.js'
import { createTurns } from '../../../server/platform/jobs/turns.js'
import { createTurnLocks, fitTurns } from '../../../server/wiring/derive-reach.js'
import { storeTraces, trace, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { visitor } from '../access/visitor.js'

const app = useTestServer({ TELLBACK_LOG_LEVEL: 'silent' })
const patiently = { timeout: 20_000 }
const range = (length) => Array.from({ length }, (_, index) => index)
const readiness = async () => (await app.api('GET', '/readyz')).body

async function storeConversation(conversationId, length, output) {
  const ids = range(length).map((turn) => `${conversationId}-${turn}`)
  for (const id of ids) await storeTraces(app, { id, conversationId, input: 'Well?', output })
  await app.settle()
  const stored = await app.context.db.prisma.trace.findMany({
    where: { conversationId },
    select: { key: true },
    orderBy: { arrival: 'asc' },
  })
  return stored.map(({ key }) => key)
}

test('urgent work goes first and walks last, and a flood of either starves nothing', () => {
  const next = createTurns()
  const lines = [2, 1, 0].map((priority) => ({ kind: 'derive', priority }))
  const order = range(13).map(() => next(lines).priority)
  expect(order.join('')).toBe('0010010010201')
})

test('a vote is queued as urgent', async () => {
  const { prisma } = app.context.db
  const { jobs } = app.context
  await prisma.$executeRawUnsafe('CREATE TABLE queued (kind text, priority int)')
  await prisma.$executeRawUnsafe(`CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO queued VALUES (NEW.kind, NEW.priority); RETURN NEW; END'`)
  await prisma.$executeRawUnsafe(
    'CREATE TRIGGER note AFTER INSERT ON "Job" FOR EACH ROW EXECUTE FUNCTION note()',
  )
  await app.feedback([vote('voted')])
  await expect.poll(jobs.backlog, patiently).toBe(0)
  await prisma.$executeRawUnsafe('DROP TRIGGER note ON "Job"')
  const queued = await prisma.$queryRaw`SELECT DISTINCT priority FROM queued WHERE kind = 'derive'`
  expect(queued).toEqual([{ priority: 0 }])
})

test('later work of a higher priority overtakes, and what a walk queues is a walk', async () => {
  const { jobs, db, clock } = app.context
  const order = []
  jobs.handle('ordered', async (sql, entries) => {
    if (entries.includes('walk')) await enqueue(sql, 'followed', ['next'], clock.now())
    order.push(...entries)
  })
  const later = new Date(+clock.now() + MINUTE_MS)
  for (const priority of ['walk', 'live', 'urgent'])
    await enqueue(db.pool, 'ordered', [priority], later, priority)
  app.clock.advance(MINUTE_MS)
  const where = { kind: 'followed' }
  onTestFinished(async () => {
    await db.prisma.job.deleteMany({ where })
  })
  const followers = () => db.prisma.job.findMany({ where })
  await expect.poll(followers, patiently).toMatchObject([{ priority: 2 }])
  expect(order).toEqual(['urgent', 'live', 'walk'])

  await db.prisma.job.updateMany({ where, data: { size: 600_000 } })
  expect((await readiness()).backlog).toBeGreaterThanOrEqual(600_000)
  expect((await app.feedback([vote('beside-a-walk')])).status).toBe(200)
})

test('work that ends the process is halved, then set aside, shown and retried', async () => {
  const { jobs, db, clock } = app.context
  await enqueue(db.pool, 'fatal', range(8), clock.now())
  const sizes = []
  for (let start = 0; start < 20; start++) {
    const now = new Date(+clock.now() + start * HOUR_MS)
    const taken = await takeBatch(db.pool, { kind: 'fatal', priority: 1, size: 100, now })
    // After a crash, all that is left is what was committed before the attempt.
    if (taken?.entries.includes(5)) sizes.push(taken.entries.length)
    else if (taken) await db.pool.query('DELETE FROM "Job" WHERE id = $1', [taken.id])
  }
  expect(sizes).toEqual([8, 2, 1, 1, 1])
  await app.settle()
  expect(await readiness()).toMatchObject({ backlog: 0, setAside: 1 })

  const owner = visitor(app.url, app.projectId)
  await owner.signIn(app.admin)
  const { body } = await owner.call('GET', '/api/v1/jobs')
  expect(body.setAside).toEqual([{ kind: 'fatal', entries: 1 }])
  const done = []
  jobs.handle('fatal', async (_sql, entries) => void done.push(...entries))
  await owner.call('POST', '/api/v1/jobs/retry')
  await app.settle()
  expect([done, (await readiness()).setAside]).toEqual([[5], 0])
})

test('an entry that keeps failing leaves the backlog', async () => {
  const { jobs, db, clock } = app.context
  jobs.handle('failing', () => Promise.reject(new Error('bad entry')))
  await enqueue(db.pool, 'failing', ['bad'], clock.now())
  async function waitAndCount() {
    app.clock.advance(5000)
    return jobs.status()
  }
  await expect.poll(waitAndCount, patiently).toEqual({ backlog: 0, setAside: 1 })
  const where = { kind: 'failing' }
  expect(await db.prisma.job.findMany({ where })).toMatchObject([{ attempts: 4 }])
  await db.prisma.job.deleteMany({ where })
})

test('a batch is cut by the bytes of its traces and their neighbours', async () => {
  const { pool } = app.context.db
  const small = await storeConversation('small', 3, 'Fine.')
  const large = await storeConversation('large', 6, 'so '.repeat(500_000))
  expect(await fitTurns(pool, small)).toBe(3)
  // The fourth large turn would bring the sixth with it, which makes 9 MB.
  expect(await fitTurns(pool, [...small, ...large])).toBe(6)
})

test('derivations run side by side, except on turns that both would write', async ({ skip }) => {
  const { db } = app.context
  skip(db.engine === 'embedded')
  const keys = await storeConversation('shared', 5, 'Fine.')
  const { lock } = createTurnLocks()
  const other = await db.pool.connect()
  await other.query('BEGIN')
  expect(await lock(other, [keys[0]])).toEqual([keys[0]])
  await enqueue(db.pool, 'derive', keys, app.clock.now())
  async function waiting() {
    await readiness()
    const jobs = await db.prisma.job.findMany({ where: { kind: 'derive', delayed: false } })
    return jobs.flatMap(({ entries }) => entries)
  }
  await expect.poll(waiting, patiently).toEqual(keys.slice(0, 3))
  await other.query('COMMIT')
  other.release()
  await app.settle()
})

test('schedules, leases and retention recover when the clock jumps a year and back', async () => {
  const { prisma } = app.context.db
  async function pass(ms) {
    app.clock.advance(ms)
    await app.settle()
  }
  const claim = async (annotator) =>
    (await app.api('POST', '/api/v1/queue/claim', { annotator })).body.item?.traceId
  await pass(365 * DAY_MS)
  const [held] = await storeTraces(app, trace())
  await app.feedback([vote(held.id)])
  await app.settle()
  expect(await claim('first')).toBe(held.id)
  const ahead = new Date(+app.clock.now() + HOUR_MS)
  const letter = { projectId: app.projectId, destination: 'x', kind: 'x', key: 'x', payload: {} }
  await prisma.outbox.create({
    data: { ...letter, urgency: 1, runAt: ahead, leasedUntil: ahead, failed: true },
  })

  await pass(-365 * DAY_MS)
  const tooLate = { gt: new Date(+app.clock.now() + 2 * DAY_MS) }
  expect(await prisma.job.count({ where: { runAt: tooLate } })).toBe(0)
  const stuck = { OR: [{ runAt: tooLate }, { leasedUntil: tooLate }] }
  expect(await prisma.outbox.count({ where: stuck })).toBe(0)
  expect(await claim('second')).toBe(held.id)

  const [{ id }] = await storeTraces(app, trace())
  await pass(31 * DAY_MS)
  expect(await prisma.trace.findFirst({ where: { id } })).toMatchObject({ text: 'expired' })
})
