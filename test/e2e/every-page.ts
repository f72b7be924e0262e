import { expect } from '@playwright/test'
import { axeFindings, watchFaults } from '../support/page-checks.js'
import { poll } from './poll.js'

/** Returns a wait for the page to have all it asked for. `networkidle` adds 500 ms to each. */
function watchLoading(page) {
  const pending = new Set()
  let started = 0
  page.on('request', (request) => {
    if (request.url().includes('/socket.io/')) return
    // A request of the document that is being left may never be reported as ended.
    if (request.isNavigationRequest()) pending.clear()
    pending.add(request)
    started++
  })
  page.on('requestfinished', (request) => pending.delete(request))
  page.on('requestfailed', (request) => pending.delete(request))

  async function isQuiet() {
    if (pending.size > 0) return false
    const before = started
    await page.evaluate(async () => {
      await new Promise(requestAnimationFrame)
      await new Promise(requestAnimationFrame)
    })
    return (await page.locator('.skeleton').count()) === 0 && started === before
  }
  return () => poll(isQuiet).toBe(true)
}

export async function loadAnew(page, address) {
  const response = await page.goto(address)
  expect(response.headers()['content-security-policy']).toContain("default-src 'self'")
}

export function routeInPlace(page, address) {
  return page.evaluate((next) => {
    history.pushState(null, '', next)
    dispatchEvent(new PopStateEvent('popstate'))
  }, address)
}

/** Checks the sign-in page, then all that the navigation leads to. Returns what it opened. */
export async function checkEveryPage(page, { consoleUrl, cookies }, open) {
  const faults = await watchFaults(page, consoleUrl)
  const loaded = watchLoading(page)
  async function check(address, go) {
    await go(page, consoleUrl + address)
    await loaded()
    await expect(page.locator('h1').first()).toBeAttached()
    expect.soft(await page.locator('.state [role=alert]').allTextContents(), address).toEqual([])
    expect.soft(await axeFindings(page), address).toEqual([])
  }

  await check('/', loadAnew)
  await page.context().addCookies(cookies)
  // The set grows while it is walked, by what each page's navigation links to.
  const addresses = new Set(['/review'])
  for (const address of addresses) {
    await check(address, address === '/review' ? loadAnew : open)
    const hrefsOf = (selector) =>
      page.locator(selector).evaluateAll((links) => links.map((link) => link.getAttribute('href')))
    for (const href of await hrefsOf('nav a')) addresses.add(href.replace(/\?project=\d+$/, ''))
    if (address === '/traces') addresses.add((await hrefsOf('a[href^="/traces?trace="]'))[0])
  }
  expect(faults).toEqual([])
  return [...addresses]
}
