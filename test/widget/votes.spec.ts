import axe from 'axe-core'
import { expect, test } from '@playwright/test'
import { startHostedApp } from '../support/host-page.js'
import { poll } from '../e2e/poll.js'

let app
test.beforeAll(async () => {
  app = await startHostedApp()
})
test.afterAll(() => app.close())

const up = (page) => page.locator('[part=thumb-up]')
const down = (page) => page.locator('[part=thumb-down]')
const votes = (traceId) => poll(() => app.storedEvents(traceId, 'vote'))
const setProperties = (page, properties) =>
  page
    .locator('tellback-feedback')
    .evaluate((element, given) => void Object.assign(element, given), properties)

test('a vote is changed after a reload and undone, by one voter', async ({ page }) => {
  await page.goto(app.chatPage([{ 'trace-id': 'changed' }]))
  await up(page).click()
  await expect(page.getByRole('status')).toHaveText('Thanks for your feedback')
  await page.reload()
  await expect(up(page)).toHaveAttribute('aria-pressed', 'true')
  await expect(page.getByRole('status')).toBeEmpty()
  await down(page).click()
  await down(page).click()
  const [{ voter }] = await app.storedEvents('changed', 'vote')
  await votes('changed').toMatchObject([
    { voter, revision: 1, value: 'up' },
    { voter, revision: 2, value: 'down' },
    { voter, revision: 3, value: 'none' },
  ])
})

test('a thumbs-down counts at once, and a comment follows by keyboard', async ({ page }) => {
  await page.goto(app.chatPage([{ 'trace-id': 'commented' }]))
  await down(page).press('Enter')
  await votes('commented').toMatchObject([{ value: 'down' }])
  await page.evaluate(axe.source)
  expect(await page.evaluate(async () => (await window.axe.run()).violations)).toEqual([])
  await page.keyboard.press('Tab')
  await page.keyboard.type('退款 is wrong')
  await page
    .getByLabel('What went wrong?')
    .dispatchEvent('keydown', { key: 'Escape', isComposing: true })
  await page.keyboard.press('Control+Enter')
  await votes('commented').toMatchObject([{}, { value: 'down', comment: '退款 is wrong' }])
  await expect(down(page)).toBeFocused()
})

test('a click before the trace id is held for that answer and no other', async ({ page }) => {
  await page.goto(app.chatPage([{ 'trace-id': 'undefined', streaming: '' }]))
  await expect(up(page)).toBeDisabled()
  await setProperties(page, { messageId: 'm1' })
  await up(page).click()
  await setProperties(page, { traceId: 'held' })
  await votes('held').toMatchObject([{ value: 'up' }])
  await setProperties(page, { traceId: 'regenerated', streaming: false })
  await expect(up(page)).toHaveAttribute('aria-pressed', 'false')
  await poll(() => app.storedEvents('regenerated')).toMatchObject([{ type: 'shown' }])
})

test('a wrong key is explained once, and earns no thanks', async ({ page }) => {
  const warnings = []
  page.on('console', (line) => line.text().startsWith('Tellback') && warnings.push(line.text()))
  await page.goto(app.chatPage([{ 'trace-id': 'refused', 'public-key': 'pk_wrong' }]))
  for (const thumb of [up, down]) {
    await thumb(page).click()
    await expect(page.getByRole('status')).toContainText('couldn’t be sent')
    await expect(thumb(page)).toHaveAttribute('aria-pressed', 'false')
  }
  expect(warnings).toEqual([expect.stringContaining('public key')])
})

for (const [lang, prompt] of [
  ['zh-CN', '哪里有问题？'],
  ['zh-HK', '哪裡有問題？'],
  ['fi', 'What went wrong?'],
]) {
  test(`a page in ${lang} is asked “${prompt}”`, async ({ page }) => {
    await page.goto(app.chatPage([{ 'trace-id': lang }], { lang }))
    await down(page).click()
    await expect(page.getByLabel(prompt)).toBeVisible()
  })
}

test('a reason is sent as its code when chosen, and stays with the comment', async ({ page }) => {
  const reasons = 'wrong=Not correct, old=Out of date, rude'
  await page.goto(app.chatPage([{ 'trace-id': 'reasoned', reasons }], { lang: 'de' }))
  await page.evaluate(async (url) => {
    const { addLocale } = await import(`${url}/widget.js`)
    addLocale('de', { 'reason:old': 'Veraltet', send: 'Senden' })
  }, app.url)
  await down(page).click()
  await expect(page.locator('[part~=reason]')).toHaveText(['Not correct', 'Veraltet', 'rude'])
  for (const name of ['Not correct', 'Veraltet', 'Not correct']) {
    await page.getByRole('button', { name }).click()
  }
  await expect(page.locator('[part~=reason-chosen]')).toHaveText('Veraltet')
  await page.evaluate(axe.source)
  expect(await page.evaluate(async () => (await window.axe.run()).violations)).toEqual([])
  await page.getByLabel('What went wrong?').last().fill('From 2019')
  await page.getByRole('button', { name: 'Senden' }).click()
  await up(page).click()
  await poll(async () => {
    const stored = await app.storedEvents('reasoned', 'vote')
    return stored.map((vote) => [vote.value, vote.reasons, vote.comment])
  }).toEqual([
    ['down', undefined, undefined],
    ['down', ['wrong'], undefined],
    ['down', ['wrong', 'old'], undefined],
    ['down', ['old'], undefined],
    ['down', ['old'], 'From 2019'],
    ['up', undefined, undefined],
  ])
})

test('switching storage off empties it, and votes still go', async ({ page, context }) => {
  const keys = () => page.evaluate(() => Object.keys(localStorage))
  await page.goto(app.chatPage([{ 'trace-id': 'unstored' }]))
  await context.setOffline(true)
  await up(page).click()
  expect(await keys()).toContain('tellback:votes')
  await setProperties(page, { storage: 'off' })
  await down(page).click()
  expect(await keys()).toEqual([])
  await context.setOffline(false)
  await votes('unstored').toMatchObject([{ value: 'up' }, { value: 'down', revision: 2 }])
})
