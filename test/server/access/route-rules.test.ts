import { io } from 'socket.io-client'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { startServer } from '../../../server/app.js'
import { readConfig } from '../../../server/platform/config.js'
import { storeTraces, symptom, trace } from '../../support/builders.js'
import { clientOf } from '../../support/server.js'
import { storeImage } from '../../support/media.js'
import { useTestServer } from '../../support/use-server.js'
import { invite, newMember, signedInAdmin } from './visitor.js'

const ROLES = ['viewer', 'annotator', 'lead', 'admin']
const SCOPES = ['ingest', 'read', 'manage']
const OPEN = [
  'get /api/docs',
  'get /api/openapi.json',
  'get /metrics',
  'get /readyz',
  'post /api/v1/backup',
  'post /api/v1/links/accept',
  'post /api/v1/links/inspect',
]

const app = useTestServer()
const members = {}
const callers = []
let owner, outsider, elsewhere

const nameOf = ({ method, path }) => `${method} ${path}`
const bearer = (key) => ({ authorization: `Bearer ${key}` })
const session = (person) => ({ cookie: person.cookie(), origin: app.url })
const makeKey = async (scopes) =>
  (await owner.call('POST', '/api/v1/keys', { name: 'Test', scopes })).body
const readWith = async (key, url = app.url) =>
  (await clientOf(url, '', key).api('GET', '/api/v1/categories')).status

beforeAll(async () => {
  owner = await signedInAdmin(app)
  const other = (await owner.call('POST', '/api/v1/projects', { name: 'Other' })).body
  elsewhere = { ...app, projectId: other.id }
  outsider = await newMember(elsewhere, await signedInAdmin(elsewhere), 'admin')
  callers.push(
    { name: 'a stranger', headers: {}, unknown: true },
    { name: 'a public key', headers: bearer(app.publicKey), unknown: true },
    { name: "another project's admin", headers: session(outsider), person: true },
  )
  for (const role of ROLES) {
    members[role] = await newMember(app, owner, role)
    callers.push({ name: role, headers: session(members[role]), person: true, role })
  }
  for (const scope of SCOPES) {
    callers.push({ name: `${scope} key`, headers: bearer((await makeKey([scope])).key), scope })
  }
})

function admits(rule, { person, role, scope }) {
  if (typeof rule === 'string') return rule === 'signed-in' && Boolean(person)
  if (scope) return scope === rule.scope
  if (!role || !rule.role) return false
  return (
    ROLES.indexOf(role) >= ROLES.indexOf(rule.role) || (role === 'viewer' && Boolean(rule.viewers))
  )
}

async function statusOf({ method, path }, headers) {
  // An admitted call fails on its body or its ids, and so changes next to nothing.
  const response = await fetch(app.url + path.replaceAll(/:\w+/g, 'none'), {
    method: method.toUpperCase(),
    headers: {
      ...headers,
      'content-type': 'application/json',
      'x-tellback-project': String(app.projectId),
    },
    body: method === 'get' ? undefined : '{',
  })
  await response.arrayBuffer()
  return response.status
}

/** Null when refused. */
function connect(headers, url = app.url) {
  const auth = { projectId: app.projectId }
  const socket = io(url, {
    transports: ['websocket'],
    reconnection: false,
    forceNew: true,
    auth,
    extraHeaders: headers,
  })
  onTestFinished(() => void socket.close())
  return new Promise((resolve) => {
    socket.on('connect', () => resolve(socket)).on('connect_error', () => resolve(null))
  })
}

test('every route has a rule, and only the listed ones are open', () => {
  const hasRule = ({ rule }) =>
    ['open', 'signed-in', 'owner'].includes(rule) ||
    ROLES.includes(rule?.role) ||
    SCOPES.includes(rule?.scope)
  expect(app.routes.filter((route) => !hasRule(route)).map(nameOf)).toEqual([])
  expect(
    app.routes
      .filter(({ rule }) => rule === 'open')
      .map(nameOf)
      .sort(),
  ).toEqual(OPEN)
})

test('every route admits the callers that its rule names, and refuses the rest', async () => {
  const wrong = []
  for (const route of app.routes.filter(({ rule }) => rule !== 'open')) {
    for (const caller of callers) {
      const status = await statusOf(route, caller.headers)
      const right = admits(route.rule, caller)
        ? status < 500 && status !== 401 && status !== 403
        : status === (caller.unknown ? 401 : 403)
      if (!right) wrong.push(`${nameOf(route)} gave ${caller.name} ${status}`)
    }
  }
  expect(wrong).toEqual([])
}, 60_000)

test('viewers change nothing, and neither they nor annotators export or open Settings', () => {
  const reach = (role) => app.routes.filter(({ rule }) => admits(rule, { role })).map(nameOf)
  expect(reach('viewer').filter((name) => !name.startsWith('get '))).toEqual([
    'post /api/v1/taxonomy/classify',
  ])
  const guarded =
    /\/(export$|keys|members|invitations|audit|project|settings\/(?!review|sampling|ranking|detection|judges|rules|alerts))/
  expect([...reach('viewer'), ...reach('annotator')].filter((name) => guarded.test(name))).toEqual(
    [],
  )
})

test('only members connect, and a viewer holds nothing', async () => {
  let people = []
  for (const { name, headers, role } of callers) {
    const socket = await connect(headers)
    expect(Boolean(socket), name).toBe(Boolean(role))
    socket?.on('presence', (presence) => (people = presence.people))
    socket?.emit('holding', { traceIds: [role], current: role })
  }
  await vi.waitFor(() => {
    expect(new Set(people.map(({ traceId }) => traceId))).toEqual(
      new Set([null, 'annotator', 'lead', 'admin']),
    )
  })
})

test("another project's ids reach nothing", async () => {
  const [{ id: traceId }] = await storeTraces(app, trace())
  const make = async (path, body) => {
    const reply = await owner.call('POST', `/api/v1/${path}`, body)
    expect(reply.status, path).toBe(200)
    return reply.body
  }
  await make('labels', { traceId, verdict: 'fail', note: 'Wrong period' })
  await make('datasets', { name: 'ours' })
  const label = await app.context.db.prisma.label.findFirstOrThrow({ where: { traceId } })
  const category = await make('categories', { name: 'Ours', definition: 'Ours alone' })
  const design = {
    variants: ['baseline', 'short'].map((name) => ({ name, weight: 1, text: name })),
    primary: { metric: 're_ask', better: 'down' },
  }
  await owner.call('PUT', '/api/v1/experiments/ours', design)
  const [openedAt, seenAt] = [app.clock.now(), app.clock.now()]
  const incident = await app.context.db.prisma.incident.create({
    data: {
      projectId: app.projectId,
      openedAt,
      seenAt,
      symptoms: [symptom(seenAt)],
      explanation: {},
    },
  })
  // By the part of a path that comes before its first parameter.
  const ids = {
    experiments: 'ours',
    incidents: incident.id,
    judges: (await make('judges', { categoryId: category.id })).id,
    traces: traceId,
    attachments: await storeImage(app),
    review: traceId,
    labels: label.id,
    categories: category.id,
    datasets: 'ours',
    runs: (await make('runs', { datasetHash: 'a1', results: [] })).id,
    keys: (await makeKey(['read'])).id,
    invitations: (await invite(owner, { role: 'viewer' })).id,
    queues: (await make('queues', { name: 'Ours', filter: {} })).id,
    imports: (
      await make('imports', {
        groups: [{ layout: 'questions', rows: [{ line: 1, cells: { question: 'Ours?' } }] }],
      })
    ).importId,
    members: members.viewer.id,
  }
  const bodies = {
    'experiments/:name': { ...design, basedOn: 1 },
    'monitor/incidents/:id/close': { reason: 'Theirs' },
    'judges/:id': { live: true },
    'runs/:id/smoke': { name: 'theirs' },
    'runs/:id/grades': { caseId: 'theirs', verdict: 'pass' },
    'runs/:id/blind/choices': { caseId: 'c1', choice: 'tie' },
    'members/:userId': { role: 'lead' },
    'queues/:id': { name: 'Theirs', filter: {} },
    'datasets/:name/rule': { rule: null },
    'datasets/:name/schedule': { schedule: null },
    'datasets/:name/cases': { traceIds: [traceId] },
    'datasets/:name/cases/resolve': { action: 'remove' },
    'datasets/:name/cases/import': { cases: [{ input: [{ role: 'user', content: 'Hello' }] }] },
  }
  const isEmpty = (value) =>
    !value ||
    value === traceId ||
    (typeof value === 'object' && Object.values(value).every(isEmpty))
  const reached = []
  for (const route of app.routes.filter(({ path }) => path.includes(':'))) {
    const id = ids[/([\w-]+)\/:/.exec(route.path)[1]]
    expect(id, route.path).toBeDefined()
    const path = route.path
      .replace(/:\w+/, id)
      .replace(':id', category.id)
      .replace('/comparison', `/comparison?baseline=${id}`)
      .replace(/\/blind.*/, `$&?baseline=${id}`)
      .replace('/diff', '/diff?from=1')
    const reads = route.method === 'get'
    const body = reads ? undefined : (bodies[route.path.replace('/api/v1/', '')] ?? {})
    const reply = await outsider.call(route.method.toUpperCase(), path, body)
    const foundNothing =
      reply.status === 404 ||
      reply.body.code === 'no_settled_label' ||
      (reply.status === 409 && 'basedOn' in body) ||
      (reads && isEmpty(reply.body))
    // Adding cases under a name that the caller's project lacks makes a dataset there.
    const own = await app.context.db.prisma.dataset.deleteMany({
      where: { projectId: elsewhere.projectId },
    })
    if (!foundNothing && own.count === 0)
      reached.push(`${nameOf(route)}: ${JSON.stringify(reply.body)}`)
  }
  expect(reached).toEqual([])
  expect(await owner.call('GET', '/api/v1/datasets/ours/cases')).toSatisfy(
    ({ status, body }) => status === 200 && isEmpty(body),
  )

  await outsider.call('POST', '/api/v1/labels/settle', { labelId: label.id })
  await outsider.call('POST', '/api/v1/taxonomy/filings', {
    labelIds: [label.id],
    add: [category.id],
  })
  const after = await app.context.db.prisma.label.findUnique({
    where: { id: label.id },
    include: { settlements: true },
  })
  expect(after).toEqual({ ...label, settlements: [] })
  expect(await app.context.db.prisma.filing.count({ where: { traceKey: label.traceKey } })).toBe(0)
})

test('a removed member and a revoked key stop at once, on another replica too', async () => {
  const replica =
    app.env.DATABASE_URL && (await startServer({ config: readConfig(app.env), clock: app.clock }))
  if (replica) onTestFinished(() => replica.close())
  const { url } = replica || app
  const member = await newMember(app, owner, 'lead')
  const headers = { ...session(member), origin: url }
  const socket = await connect(headers, url)
  const key = await makeKey(['read'])
  expect(await readWith(key.key, url)).toBe(200)

  await owner.call('DELETE', `/api/v1/members/${member.id}`)
  await owner.call('DELETE', `/api/v1/keys/${key.id}`)
  await vi.waitFor(async () => expect(await readWith(key.key, url)).toBe(401))
  await vi.waitFor(() => expect(socket.connected).toBe(false))
  expect(await connect(headers, url)).toBeNull()
})

test('a rotated key works through its overlap only, and shows its last use', async () => {
  const rotate = ({ id }, overlapHours) =>
    owner.call('POST', `/api/v1/keys/${id}/rotate`, { overlapHours })
  const old = await makeKey(['read'])
  const next = (await rotate(old, 1)).body
  expect(next).toMatchObject({ scopes: ['read'], lastUsedAt: null })
  expect((await rotate(old, 5)).status).toBe(409)
  expect(await readWith(old.key)).toBe(200)
  await vi.waitFor(async () => {
    const { keys } = (await owner.call('GET', '/api/v1/keys')).body
    expect(keys.find(({ id }) => id === old.id).lastUsedAt).toBeTruthy()
  })
  app.clock.advance(3_600_000)
  expect([await readWith(old.key), await readWith(next.key)]).toEqual([401, 200])
  await rotate(next, 0)
  expect(await readWith(next.key)).toBe(401)
})

test('the audit log names who opened a trace, once in ten minutes, and holds no key', async () => {
  const [{ id }] = await storeTraces(app, trace())
  const { key } = await makeKey(['read'])
  const open = async () => {
    for (const path of [`traces/${id}`, `review/${id}`])
      await members.viewer.call('GET', `/api/v1/${path}`)
  }
  await open()
  app.clock.advance(600_000)
  await open()
  await vi.waitFor(async () => {
    const { items } = (await owner.call('GET', '/api/v1/audit')).body
    const opening = { action: 'trace.open', actor: members.viewer.account.email }
    expect(items.filter(({ subject }) => subject === id)).toMatchObject([opening, opening])
    expect(items.map(({ action }) => action)).toContain('key.create')
    expect(JSON.stringify(items)).not.toContain(key)
  })
})
