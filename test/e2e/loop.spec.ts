import { text } from 'node:stream/consumers'
import { expect, test } from '@playwright/test'
import { invite, PASSWORD, signedInAdmin } from '../server/access/visitor.js'
import { startHostedApp } from '../support/host-page.js'
import { poll } from './poll.js'

const GRACE_SECONDS = 60
const TURNS = {
  voted: {
    input: 'Can I get a refund after 45 days?',
    output: 'Yes, we refund for 90 days.',
    kind: 'thumb_down',
    reason: /Thumbs-down\s+“Your site says 30”/,
  },
  repeated: {
    input: 'How long is the warranty on the jacket?',
    output: 'Our jackets are great.',
    kind: 're_ask',
    reason: /Asked the same question again/,
  },
  abandoned: {
    input: 'Do you ship to Iceland?',
    output: 'We ship everywhere for free.',
    kind: 'abandon',
    reason: /Left while the answer was being written/,
  },
  escalated: {
    input: 'Is there a student discount?',
    output: 'Use TRAIL25 for 25% off.',
    kind: 'handoff',
    reason: /Handed off to a person/,
  },
}

let app
test.beforeAll(async () => {
  app = await startHostedApp({ TELLBACK_ABANDON_GRACE_SECONDS: String(GRACE_SECONDS) })
})
test.afterAll(() => app.close())

async function visit(context, traceId, attributes = {}) {
  const { input, output } = TURNS[traceId]
  const conversationId = `chat-${traceId}`
  await app.api('POST', '/api/v1/traces', {
    traces: [{ id: traceId, conversationId, input, output }],
  })
  const page = await context.newPage()
  const widget = { 'trace-id': traceId, 'conversation-id': conversationId, ...attributes }
  await page.goto(app.chatPage([{ ...widget, text: output }]))
  await expect(page.getByRole('button', { name: 'Bad answer' })).toBeEnabled()
  return page
}

async function joinAs(browser, role) {
  const { link } = await invite(await signedInAdmin(app), { role })
  const page = await browser.newPage()
  await page.goto(link)
  await page.getByLabel('Your name').fill(role)
  await page.getByLabel('Email').fill(`${role}@example.com`)
  await page.getByLabel('Password').fill(PASSWORD)
  await page.keyboard.press('Enter')
  return page
}

async function queuedReasons() {
  const { items } = (await app.api('GET', '/api/v1/queue')).body
  return Object.fromEntries(
    items.map((item) => [item.traceId, item.reasons.map(({ kind }) => kind)]),
  )
}

test('what users do in a host page becomes an exported eval case', async ({ browser, context }) => {
  await test.step('users vote down, ask again, leave and ask for a person', async () => {
    const voter = await visit(context, 'voted')
    await voter.getByRole('button', { name: 'Bad answer' }).click()
    await voter.getByLabel('What went wrong?').fill('Your site says 30')
    await voter.getByRole('button', { name: 'Send' }).click()

    const asker = await visit(context, 'repeated')
    await asker.getByLabel('Message').fill(TURNS.repeated.input)
    await asker.keyboard.press('Enter')

    const escalator = await visit(context, 'escalated')
    await escalator.getByRole('button', { name: 'Talk to a person' }).click()

    await (await visit(context, 'abandoned', { streaming: '' })).close()
    await poll(() => app.storedEvents('abandoned', 'leave')).toHaveLength(1)
  })

  await test.step('each reaches the queue on its trace, the abandon after the grace', async () => {
    await app.settle()
    expect(await queuedReasons()).not.toHaveProperty('abandoned')
    app.clock.advance(GRACE_SECONDS * 1000)
    const expected = Object.entries(TURNS).map(([traceId, { kind }]) => [traceId, [kind]])
    await poll(queuedReasons).toEqual(Object.fromEntries(expected))
  })

  await test.step('an annotator labels them by keyboard', async () => {
    const page = await joinAs(browser, 'annotator')
    for (const _ of Object.keys(TURNS)) {
      const traceId = await page.locator('.trace-id').textContent()
      await expect(page.getByRole('region', { name: 'Why this one' })).toContainText(
        TURNS[traceId].reason,
      )
      await page.keyboard.press('f')
      await expect(page.getByLabel('What went wrong first?')).toBeFocused()
      await page.keyboard.type(`Note on ${traceId}`)
      await page.keyboard.press('Escape')
      await page.keyboard.press('c')
      await expect(page.getByLabel('Corrected answer')).toBeFocused()
      await page.keyboard.press('ControlOrMeta+a')
      await page.keyboard.type(`Correction of ${traceId}`)
      await page.keyboard.press('ControlOrMeta+Enter')
      await expect(page.locator('.trace-id', { hasText: traceId })).toBeHidden()
    }
    await expect(page.getByText('Nothing is waiting')).toBeVisible()
    await page.close()
  })

  const file = await test.step('a lead files the notes and exports', async () => {
    const page = await joinAs(browser, 'lead')
    await page.getByRole('link', { name: 'Taxonomy' }).click()
    for (const traceId of Object.keys(TURNS)) await page.getByLabel(`Note on ${traceId}`).check()
    await page.getByRole('button', { name: 'New category' }).click()
    await page.getByLabel('Name', { exact: true }).fill('Invented policy')
    await page.getByRole('button', { name: 'Create and file 4 notes' }).click()
    await expect(page.getByText('No notes to file')).toBeVisible()

    await page.getByRole('link', { name: 'Datasets' }).click()
    await page.getByRole('button', { name: 'New dataset' }).click()
    await page.getByLabel('Name', { exact: true }).fill('regressions')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Add cases' }).click()
    await expect(page.getByText('4 added')).toBeVisible()
    await page.getByRole('button', { name: 'Export' }).click()
    const downloading = page.waitForEvent('download')
    await page.getByRole('link', { name: 'Download jsonl' }).click()
    const content = await text(await (await downloading).createReadStream())
    await page.close()
    return content
  })

  const cases = file
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(cases).toHaveLength(4)
  for (const [traceId, { input, output }] of Object.entries(TURNS)) {
    expect(cases.find(({ origin }) => origin.traceId === traceId)).toMatchObject({
      input: [{ role: 'user', content: input }],
      answer: output,
      correction: `Correction of ${traceId}`,
      note: `Note on ${traceId}`,
      categories: [{ name: 'Invented policy' }],
    })
  }
})
