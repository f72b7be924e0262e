import { chromium } from '@playwright/test'
import { findChromium } from '../../support/browser.js'
import { rounded } from '../measure.js'

export async function signedInPage(app) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] })
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, baseURL: app.url })
  await page.request.post('/api/auth/sign-in/email', {
    data: app.admin,
    headers: { origin: app.url },
  })
  return { browser, page }
}

/** From typing a page's address to the end of the last request that it makes. */
export async function timePages(app) {
  const { browser, page } = await signedInPage(app)
  const table = {}
  const addresses = new Set(['/review'])
  for (const address of addresses) {
    const times = []
    while (times.length < 2) {
      await page.goto(address, { waitUntil: 'networkidle' })
      const ends = await page.evaluate(() =>
        performance.getEntriesByType('resource').map(({ responseEnd }) => responseEnd),
      )
      times.push(Math.max(...ends))
    }
    table[address] = { 'first, ms': rounded(times[0]), 'again, ms': rounded(times[1]) }
    if (address === '/settings') continue
    for (const link of await page.locator('nav a').all())
      addresses.add(await link.getAttribute('href'))
  }
  await browser.close()
  return table
}
