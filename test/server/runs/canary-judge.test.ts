import { afterAll, beforeAll, expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { gradeAnswer } from '../../../server/features/datasets/index.js'
import { projectJudge } from '../../../server/features/runs/index.js'
import { DAY_MS } from '../../../server/platform/clock.js'
import { saveEndpoint } from '../../../server/platform/model/endpoint.js'
import { storeTraces, trace, user } from '../../support/builders.js'
import { completion, startStandIn } from '../../support/stand-in.js'
import { useTestServer } from '../../support/use-server.js'
import { visitor } from '../access/visitor.js'

const app = useTestServer({ TELLBACK_ALLOW_PRIVATE_HOSTS: '127.0.0.1' })
const CANARY = '/api/v1/canary'
const checks = [{ type: 'rubric', value: 'Is polite.' }]
const approve = completion('{"reason":"It thanks ann@example.com.","passed":true}')

let model, shop
beforeAll(async () => {
  ;[model, shop] = [await startStandIn(), await startStandIn()]
  await saveEndpoint(app.context, app.projectId, { baseUrl: model.url, model: 'grader' })
})
afterAll(() => [model, shop].forEach((server) => server.close()))

const kept = () => app.context.db.prisma.judgeCache.findMany()

test("an erasure takes a case's verdicts, even one that the judge is still giving", async () => {
  const [{ id: traceId }] = await storeTraces(app, trace({ userId: 'ann' }))
  const evalCase = {
    id: 'c1',
    ...caseContent.parse({ input: [user('Hi')], checks, origin: { traceId } }),
  }
  const { judgeOf } = await projectJudge(app.context, app.projectId, { mask: (text) => text })
  const grade = (text) => gradeAnswer(evalCase, { text, toolCalls: [] }, judgeOf(evalCase))
  model.respond = approve
  await Promise.all([grade('Thanks.'), grade('Thanks.')])
  expect([model.requests.length, (await kept()).length]).toEqual([1, 1])

  model.respond = async (response) => {
    await app.api('POST', '/api/v1/erasures', { userId: 'ann', confirm: true })
    approve(response)
  }
  expect((await grade('Thank you.')).status).toBe('pass')
  expect(await kept()).toEqual([])
})

test('a canary on a streaming app asks the judge once for each answer, and keeps that 30 days', async () => {
  const cases = Array.from({ length: 20 }, (_, index) => ({ input: [user(`Hi ${index}`)], checks }))
  await app.api('POST', '/api/v1/datasets/core/cases/import', { cases })
  await app.api('POST', '/api/v1/datasets/core/versions', {})
  model.requests.length = 0
  model.respond = approve
  shop.respond = (response) =>
    response
      .setHeader('content-type', 'text/event-stream')
      .end('data: {"type":"text-delta","delta":"Thanks."}\n\ndata: [DONE]\n\n')
  const admin = visitor(app.url, app.projectId)
  await admin.signIn(app.admin)
  const target = { type: 'http', url: shop.url }
  await admin.call('PUT', CANARY, {
    dataset: 'core',
    version: 1,
    everyHours: 24,
    paused: true,
    target,
  })

  const get = async (path) => (await app.api('GET', path)).body
  for (const _run of ['first', 'second']) {
    await app.api('POST', `${CANARY}/run`)
    await expect
      .poll(async () => (await get(CANARY)).canary.running, { timeout: 20_000 })
      .toBe(false)
    app.clock.advance(1000)
  }
  expect((await get(`${CANARY}/runs`)).items).toMatchObject([{ passed: 20 }, { passed: 20 }])
  expect([shop.requests.length, model.requests.length]).toEqual([40, 20])
  expect(await kept()).toHaveLength(20)
  expect(JSON.stringify(await kept())).not.toContain('ann@example.com')

  app.clock.advance(31 * DAY_MS)
  await app.settle()
  expect(await kept()).toEqual([])
})
