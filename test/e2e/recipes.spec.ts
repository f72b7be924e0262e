import { createServer } from 'node:http'
import { expect, test } from '@playwright/test'
import { createTellback } from 'tellback/sdk'
import { aiSdkApp } from '../../examples/ai-sdk/app.js'
import { sseApp } from '../../examples/sse/app.js'
import { listen } from '../../server/platform/http/listen.js'
import { startTestServer } from '../support/server.js'
import { poll } from './poll.js'

const ANSWER = 'Returns are free for thirty days.'
const host = createServer()
let app, origin, tellback, finishAnswer

test.beforeAll(async () => {
  origin = await listen(host, { host: '127.0.0.1', port: 0 })
  app = await startTestServer({ TELLBACK_INIT_ORIGINS: origin })
  const { signingSecret } = (await app.api('GET', '/api/v1/project/signing-secret')).body
  tellback = createTellback({ url: app.url, secretKey: app.secretKey, signingSecret })
})
test.afterAll(async () => {
  host.close().closeAllConnections()
  await app.close()
})

/** Stops in mid-answer until the test lets it go on. */
async function* heldAnswer() {
  const released = new Promise((resolve) => (finishAnswer = resolve))
  yield 'Returns are free'
  await released
  yield ' for thirty days.'
}

async function ask(page, question) {
  await page.getByLabel('Message').fill(question)
  await page.getByRole('button', { name: 'Send' }).click()
  await expect(page.getByText('Returns are free', { exact: true })).toBeVisible()
  return page.locator('tellback-feedback').last().getAttribute('trace-id')
}

const traceOf = (id) => poll(async () => (await app.api('GET', `/api/v1/traces/${id}`)).body)
const eventsOf = (traceId, type) =>
  poll(() => app.context.db.prisma.event.findMany({ where: { traceId, type } }))
const votesOn = (id) => poll(async () => (await app.api('GET', `/api/v1/review/${id}`)).body.votes)

for (const [name, recipe] of Object.entries({ 'AI SDK': aiSdkApp, 'server-sent events': sseApp })) {
  test.describe(`the ${name} recipe`, () => {
    test.beforeAll(async () => {
      host.removeAllListeners('request').on('request', await recipe(tellback, heldAnswer, app))
    })

    test('verifies a vote made in mid-answer, and shows it after a reload', async ({ page }) => {
      await page.goto(origin)
      const first = await ask(page, 'Can I return a lamp?')
      finishAnswer()
      await traceOf(first).toMatchObject({ answer: ANSWER, source: 'backend' })

      const second = await ask(page, 'Who pays the postage?')
      const thumbsUp = page.locator('[part=thumb-up]')
      await thumbsUp.last().click()
      await eventsOf(second, 'vote').toMatchObject([{ verified: true }])
      finishAnswer()
      await traceOf(second).toMatchObject({
        question: 'Who pays the postage?',
        answer: ANSWER,
        source: 'backend',
        history: [{ role: 'user' }, { role: 'assistant' }],
        conversationId: await page.evaluate(() => sessionStorage.conversationId),
      })
      await votesOn(second).toMatchObject([{ value: 'up', verified: true }])
      await votesOn(first).toEqual([])

      await page.reload()
      await expect(thumbsUp.last()).toHaveAttribute('aria-pressed', 'true')
      await expect(thumbsUp.first()).toHaveAttribute('aria-pressed', 'false')
      await page.locator('[part=thumb-down]').first().click()
      await votesOn(first).toMatchObject([{ value: 'down', verified: true }])
    })

    test('stores the trace of a user who leaves in mid-answer', async ({ page }) => {
      await page.goto(origin)
      const traceId = await ask(page, 'Can I return a chair?')
      await page.goto('about:blank')
      await eventsOf(traceId, 'leave').toMatchObject([
        { verified: true, data: { streaming: true } },
      ])
      finishAnswer()
      await traceOf(traceId).toMatchObject({ answer: ANSWER, source: 'backend' })
    })
  })
}
