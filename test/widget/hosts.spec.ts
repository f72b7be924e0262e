import { expect, test } from '@playwright/test'
import { readFile } from 'node:fs/promises'
import { signalsOf, storeTraces, trace } from '../support/builders.js'
import { startFrameworkHost } from './fixtures/framework-host.js'
import { poll } from '../e2e/poll.js'

let app
let faults
test.beforeAll(async () => {
  app = await startFrameworkHost()
})
test.afterAll(() => app.close())

// A CSP or Trusted Types violation, and a framework's complaint, are console errors.
test.beforeEach(({ page }) => {
  faults = []
  page.on('pageerror', ({ message }) => faults.push(message))
  page.on('console', (line) => line.type() === 'error' && faults.push(line.text()))
})
test.afterEach(() => expect(faults).toEqual([]))

const stored = (id, type?) => poll(() => app.storedEvents(id, type))
const up = (scope) => scope.locator('[part=thumb-up]')
const press = (page, name) => page.getByRole('button', { name }).click()
const loadWidget = (page, query = '') =>
  page.evaluate((url) => import(url).then(() => {}), `${app.url}/widget.js${query}`)
const widgetFor = (id) =>
  `<tellback-feedback public-key="${app.publicKey}" trace-id="${id}" composer="#box"></tellback-feedback>`

async function send(page, text) {
  await page.locator('#box').fill(text)
  await page.keyboard.press('Enter')
}

for (const [framework, file] of Object.entries({ React: 'react-chat.jsx', Vue: 'vue-chat.js' })) {
  for (const order of ['before', 'after']) {
    test(`a ${framework} chat reports each thing once, with the script loaded ${order} it`, async ({
      page,
    }) => {
      const id = `${framework}-${order}`
      await page.goto(await app.appPage(file, id, order === 'before' ? app.widgetScript : ''))
      await page.locator('tellback-feedback').waitFor({ state: 'attached' })
      if (order === 'after') await loadWidget(page)

      await up(page).click()
      await expect(page.locator('#heard')).toHaveText('up')
      await press(page, 'Finish')
      await stored(id, 'shown').toHaveLength(1)
      await press(page, 'Remount')
      await expect(up(page)).toHaveAttribute('aria-pressed', 'true')
      await send(page, 'And to Norway?')
      await stored(id, 'message').toHaveLength(1)

      await press(page, 'Replace')
      await expect(up(page)).toHaveAttribute('aria-pressed', 'false')
      await stored(`${id}-again`).toMatchObject([{ type: 'shown' }])
      await stored(id).toMatchObject([
        { type: 'vote', value: 'up' },
        { type: 'shown' },
        { type: 'message', text: 'And to Norway?' },
      ])
    })
  }
}

for (const how of ['unmounts', 'reuses']) {
  test(`a virtual list that ${how} rows keeps answers apart and abandons none`, async ({
    page,
  }) => {
    const [oldest, voted, newest] = [0, 198, 199].map((index) => `${how}-${index}`)
    await storeTraces(app, trace({ id: newest, output: 'A long answer. '.repeat(200) }))
    const row = (id) => page.locator(`[trace-id=${id}]`)
    const scrollTo = (top) => page.locator('#list').evaluate((list, to) => list.scroll(0, to), top)
    await page.goto(await app.appPage('virtual-list.jsx', how, app.widgetScript))
    await stored(newest, 'shown').toHaveLength(1)
    await up(row(voted)).click()
    const element = await row(voted).elementHandle()

    await scrollTo(0)
    await stored(oldest, 'shown').toHaveLength(1)
    expect(await element.evaluate(({ isConnected }) => isConnected)).toBe(how === 'reuses')
    await expect(row(newest)).toHaveCount(0)
    await expect(page.locator('[aria-pressed=true]')).toHaveCount(0)
    app.clock.advance(302_000)
    expect(await signalsOf(app, newest)).toEqual([])
    await send(page, 'Sent while scrolled up')
    await stored(newest, 'message').toHaveLength(1)

    await scrollTo(20_000)
    await expect(up(row(voted))).toHaveAttribute('aria-pressed', 'true')
    await up(row(voted)).click()
    await stored(voted, 'vote').toMatchObject([{ value: 'up' }, { value: 'none' }])
    await stored(newest).toMatchObject([{ type: 'shown' }, { type: 'message' }])
  })
}

test('a script loaded twice reports each thing once', async ({ page }) => {
  const body = `${app.widgetScript}${widgetFor('twice')}<input id="box">`
  await page.goto(app.serve('html', `<!doctype html>${body}`))
  await loadWidget(page, '?copy=2')
  await stored('twice', 'shown').toHaveLength(1)
  await send(page, 'Once')
  await stored('twice', 'message').toHaveLength(1)
  await up(page).click()
  await page.close()
  await stored('twice').toMatchObject(
    ['shown', 'message', 'vote', 'leave'].map((type) => ({ type })),
  )
})

for (const when of ['with the page', 'late']) {
  test(`500 widgets shift nothing when the script loads ${when}`, async ({ page }) => {
    const manual = await readFile(new URL('../../docs/widget.md', import.meta.url), 'utf8')
    const [documentedCss] = /tellback-feedback \{[^}]*min-height[^}]*\}/.exec(manual)
    const head = `<link rel="stylesheet" href="${app.serve('css', documentedCss)}">`
    const prefix = when === 'late' ? 'late' : 'early'
    const rows = Array.from(
      { length: 500 },
      (_, n) => `<p>Answer</p>${widgetFor(`${prefix}-${n}`)}`,
    )
    const script = when === 'late' ? '' : app.widgetScript
    await page.goto(app.serve('html', `<!doctype html>${head}${script}${rows.join('')}`))
    const paintedHeight = () =>
      page.evaluate(async () => {
        await new Promise(requestAnimationFrame)
        await new Promise(requestAnimationFrame)
        return document.body.scrollHeight
      })
    const before = await paintedHeight()
    if (when === 'late') await loadWidget(page)
    await expect(up(page)).toHaveCount(500)
    await stored(`${prefix}-0`, 'shown').toHaveLength(1)

    expect(await paintedHeight()).toBe(before)
    const shifts = await page.evaluate(() => {
      const observer = new PerformanceObserver(() => {})
      observer.observe({ type: 'layout-shift', buffered: true })
      return observer.takeRecords().map(({ value }) => value)
    })
    expect(shifts).toEqual([])
  })
}
