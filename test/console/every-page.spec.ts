import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { startDemo } from '../../server/demo/start-demo.js'
import { axeFindings, watchFaults } from '../support/page-checks.js'

let dataDir
let demo
let cookies

test.beforeAll(async ({ browser }) => {
  dataDir = await mkdtemp(join(tmpdir(), 'tellback-pages-'))
  demo = await startDemo({ port: 0, dataDir, onSeeding() {} })
  const page = await browser.newPage()
  await page.goto(demo.signInLink)
  await page.waitForURL('**/review')
  cookies = await page.context().cookies()
  await page.close()
})
test.afterAll(async () => {
  await demo.close()
  await rm(dataDir, { recursive: true })
})

const LOOKS = [
  { locale: 'en-US', colorScheme: 'light', viewport: { width: 1440, height: 900 } },
  { locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 820, height: 900 } },
]

for (const look of LOOKS) {
  test(`every page is accessible and self-contained: ${look.locale}, ${look.colorScheme}`, async ({
    browser,
  }) => {
    test.slow()
    const page = await browser.newPage({ ...look, baseURL: demo.consoleUrl })
    const faults = await watchFaults(page, demo.consoleUrl)
    async function check(address) {
      const response = await page.goto(address, { waitUntil: 'networkidle' })
      expect(response.headers()['content-security-policy']).toContain("default-src 'self'")
      await expect(page.locator('h1').first()).toBeAttached()
      await expect(page.locator('.skeleton')).toHaveCount(0)
      expect.soft(await page.locator('.state [role=alert]').allTextContents(), address).toEqual([])
      expect.soft(await axeFindings(page), address).toEqual([])
    }

    await check('/')
    await page.context().addCookies(cookies)
    // The set grows while it is walked, by what each page's navigation links to.
    const addresses = new Set(['/review'])
    for (const address of addresses) {
      await check(address)
      const links = await page.locator('nav a').all()
      const firstTrace = (await page.locator('a[href^="/traces?trace="]').all()).slice(0, 1)
      if (address === '/traces') links.push(...firstTrace)
      for (const link of links) addresses.add(await link.getAttribute('href'))
    }
    expect([...addresses]).toEqual(
      expect.arrayContaining([
        '/queue?tab=team',
        '/monitor/scores',
        '/settings?tab=audit',
        expect.stringContaining('/traces?trace='),
      ]),
    )
    expect(faults).toEqual([])
    await page.close()
  })
}
