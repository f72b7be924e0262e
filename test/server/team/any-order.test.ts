import { once } from 'node:events'
import fc from 'fast-check'
import { io } from 'socket.io-client'
import { beforeAll, expect, test } from 'vitest'
import { MINUTE_MS } from '../../../server/platform/clock.js'
import { storeTraces, trace, unique, vote } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'
import { newMember, signedInAdmin } from '../access/visitor.js'
import { commands } from './commands.js'
import { checkRule } from './invariants.js'
import { plainModel } from './plain-model.js'

const RUNS = Number(process.env.TEAM_RUNS ?? (process.env.TEST_DATABASE_URL ? 6 : 3))
const SEED = Number(process.env.TEAM_SEED ?? 1)

const app = useTestServer()
const members = new Map()

beforeAll(async () => {
  const admin = await signedInAdmin(app)
  for (const role of ['annotator', 'annotator', 'annotator', 'lead']) {
    const member = await newMember(app, admin, role)
    members.set(member.account.email, member)
  }
})

async function dropConnection(who, traceIds) {
  const socket = io(app.url, {
    transports: ['websocket'],
    auth: { projectId: app.projectId },
    extraHeaders: { cookie: members.get(who).cookie(), origin: app.url },
  })
  await once(socket, 'connect')
  socket.emit('holding', { traceIds, current: traceIds[0] })
  await new Promise((heard) => {
    socket.on('presence', ({ people }) => people.some(({ traceId }) => traceId) && heard(null))
  })
  socket.close()
  const leasedUntil = { gt: new Date(app.clock.now().getTime() + 2.5 * MINUTE_MS) }
  const where = { traceId: { in: traceIds }, leasedUntil }
  await expect.poll(() => app.context.db.prisma.item.count({ where })).toBe(0)
}

/** Three annotators and a lead, each signed in. */
function teamOf() {
  const people = [...members.keys()]
  const lead = people[3]
  async function call(who, method, path, body?) {
    const reply = await members.get(who).call(method, `/api/v1/${path}`, body)
    expect(reply.status, `${path}: ${reply.body.detail}`).toBe(200)
    return reply.body
  }
  return {
    people,
    lead,
    call,
    dropConnection,
    post: (who, path, body) => call(who, 'POST', path, body),
    get: (path) => call(lead, 'GET', path),
    async download(path) {
      const { body } = await app.api('GET', `/api/v1/${path}`)
      return body.code === 'nothing_to_export' ? '' : body
    },
    changeTaxonomy: (change) => call(lead, 'POST', 'taxonomy/changes', { change }),
    settle: () => app.settle(),
    now: () => app.clock.now().getTime(),
    wait: app.clock.advance,
  }
}

async function startAfresh(team, needsSecond) {
  await app.settle()
  const { prisma } = app.context.db
  const tables = ['dataset', 'label', 'category', 'taxonomyVersion', 'question', 'assignment']
  for (const table of [...tables, 'item', 'sample', 'trace']) await prisma[table].deleteMany()

  await team.call(team.lead, 'PATCH', 'settings/review', { secondShare: Number(needsSecond) })
  for (const name of ['picked', 'ruled']) await team.post(team.lead, 'datasets', { name })
  const categoryIds = []
  for (let count = 0; count < 3; count++) {
    categoryIds.push((await team.post(team.lead, 'categories', { name: unique('Kind ') })).id)
  }
  const traceIds = (await storeTraces(app, trace(), trace(), trace(), trace())).map(({ id }) => id)
  await app.feedback(traceIds.map((id) => vote(id)))
  await app.settle()
  return plainModel(traceIds, categoryIds, needsSecond)
}

test.each([
  ['one opinion', false],
  ['second opinions', true],
])(
  'with %s, every count and export follows the judgment, whatever a team does in any order',
  async (_, needsSecond) => {
    const team = teamOf()
    const steps = fc.commands(commands, { maxCommands: 70, size: 'max' })
    const property = fc.asyncProperty(steps, async (sequence) => {
      const model = await startAfresh(team, needsSecond)
      await fc.asyncModelRun(() => ({ model, real: team }), sequence)
      await checkRule(model, team)
    })
    await fc.assert(property, {
      seed: SEED + Number(needsSecond),
      numRuns: RUNS,
      endOnFailure: true,
    })
  },
  RUNS * 60_000,
)
