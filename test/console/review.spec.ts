import { expect, test } from '@playwright/test'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app
let serial = 0

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())
test.beforeEach(({ context }) => signIn(context, app))

const downVote = (traceId, comment?) => ({
  id: 'vote',
  type: 'vote',
  traceId,
  voter: 'v',
  revision: 1,
  value: 'down',
  comment,
})

/** Each test has an environment, and so a queue, of its own. */
async function fillQueue(traces, environment = `test-${++serial}`) {
  const sent = traces.map((trace, index) => ({
    id: `${environment}-${index}`,
    input: `Where is parcel ${index}?`,
    output: `Parcel ${index} is in the post.`,
    segments: { environment },
    ...trace,
  }))
  expect((await app.api('POST', '/api/v1/traces', { traces: sent })).status).toBe(200)
  await app.feedback(sent.map(({ id }) => downVote(id, 'It never came')))
  await app.settle()
  return { url: `${app.url}/review?environment=${environment}`, ids: sent.map(({ id }) => id) }
}

async function openQueue(page, traces) {
  const queue = await fillQueue(traces)
  await page.goto(queue.url)
  return { ...queue, first: await shownId(page) }
}

const traceIdOn = (page) => page.locator('.trace-id')
const shownId = (page) => traceIdOn(page).textContent()
const note = (page) => page.getByLabel('What went wrong first?')
const labelsOf = async (traceId) =>
  (await app.api('GET', `/api/v1/labels?traceId=${traceId}`)).body.labels
const emptied = (page) => expect(page.getByText(/^Nothing is/)).toBeVisible()

test('one key passes an item and shows the next, and the counts follow', async ({ page }) => {
  const { first } = await openQueue(page, [{}, {}])
  await expect(page.getByText('2 waiting')).toBeVisible()
  await expect(page.getByText('1 online')).toBeVisible()
  await expect(page.getByRole('region', { name: 'Why this one' })).toContainText(
    /Thumbs-down\s+“It never came”/,
  )
  await page.keyboard.press('p')
  await expect(traceIdOn(page)).not.toHaveText(first)
  await expect(page.getByText('1 waiting')).toBeVisible()
  await expect(page.getByText(/[1-9]\d* labelled today/)).toBeVisible()
  await expect
    .poll(() => labelsOf(first))
    .toMatchObject([{ verdict: 'pass', annotator: app.admin.email }])
})

test('a note, categories and a correction are saved without the mouse', async ({ page }) => {
  const { first } = await openQueue(page, [{}])
  await app.api('POST', '/api/v1/categories', { name: 'Invented status' })
  await expect(page.getByLabel('Invented status')).toBeVisible()
  await page.keyboard.type('fpass 1 scan was made up')
  await page.keyboard.press('Alt+1')
  await page.keyboard.press('Alt+a')
  await page.keyboard.type('No lookup\n')
  await expect(page.getByLabel('No lookup')).toBeChecked()
  await expect(note(page)).toBeFocused()
  await page.keyboard.press('Alt+c')
  await expect(page.getByLabel('Corrected answer')).toHaveValue('Parcel 0 is in the post.')
  await page.keyboard.type(' It comes on Friday.')
  await page.keyboard.press('Control+Enter')
  await emptied(page)
  await expect.poll(() => labelsOf(first)).toHaveLength(1)
  const [label] = await labelsOf(first)
  expect(label).toMatchObject({
    verdict: 'fail',
    note: 'pass 1 scan was made up',
    correction: 'Parcel 0 is in the post. It comes on Friday.',
  })
  expect(label.categoryIds).toHaveLength(2)
})

test('a category deleted during a review can be unticked', async ({ page }) => {
  const { body: category } = await app.api('POST', '/api/v1/categories', { name: 'Short-lived' })
  const { first } = await openQueue(page, [{}])
  await page.getByLabel('Short-lived').check()
  await app.api('DELETE', `/api/v1/categories/${category.id}`)
  await page.getByLabel('A deleted category').click()
  await page.keyboard.press('Control+Enter')
  await emptied(page)
  await expect.poll(() => labelsOf(first)).toMatchObject([{ verdict: 'fail', categoryIds: [] }])
})

test('a correction that changes nothing is not saved', async ({ page }) => {
  const { first } = await openQueue(page, [{ output: 'One line.\r\nAnother.' }])
  await page.keyboard.type('c ')
  await page.keyboard.press('Control+Enter')
  await emptied(page)
  await expect.poll(() => labelsOf(first)).toMatchObject([{ verdict: 'fail', correction: null }])
})

test('keys do nothing while an input method is composing', async ({ page, context }) => {
  const { first } = await openQueue(page, [{}])
  await page.keyboard.press('f')
  const devtools = await context.newCDPSession(page)
  await devtools.send('Input.imeSetComposition', {
    text: 'cuo',
    selectionStart: 3,
    selectionEnd: 3,
  })
  await page.keyboard.press('Alt+p')
  await devtools.send('Input.insertText', { text: '错误' })
  await page.keyboard.press('Control+Enter')
  await emptied(page)
  await expect
    .poll(() => labelsOf(first))
    .toMatchObject([{ verdict: 'fail', note: '错误', revision: 1 }])
})

test('a skipped item does not come back, and leaving frees the others', async ({ page }) => {
  const { first, url } = await openQueue(page, [{}, {}])
  await page.keyboard.press('s')
  await expect(traceIdOn(page)).not.toHaveText(first)
  const second = await shownId(page)
  await page.getByRole('link', { name: 'Datasets' }).click()
  const claim = { annotator: 'other', environment: new URL(url).searchParams.get('environment') }
  const claimed = new Set()
  async function claimOne() {
    // A renewal that overtakes a release leaves the item reserved for a few seconds.
    app.clock.advance(1000)
    const { item } = (await app.api('POST', '/api/v1/queue/claim', claim)).body
    return item ? claimed.add(item.traceId) : claimed
  }
  await expect.poll(claimOne).toEqual(new Set([first, second]))
})

test('an item stays leased where no socket gets through', async ({ page }) => {
  await page.routeWebSocket(/socket\.io/, (socket) => socket.close())
  await page.clock.install()
  const { url } = await openQueue(page, [{}])
  app.clock.advance(4 * 60_000)
  const renewed = page.waitForResponse('**/queue/hold')
  await page.clock.fastForward('01:00')
  await renewed
  app.clock.advance(4 * 60_000)
  const claim = { annotator: 'other', environment: new URL(url).searchParams.get('environment') }
  expect((await app.api('POST', '/api/v1/queue/claim', claim)).body.item).toBeNull()
})

test('an empty queue picks up a vote, and then its late trace, live', async ({ page }) => {
  await page.goto(app.url)
  await expect(page.getByText('Nothing is waiting')).toBeVisible()
  await app.feedback([downVote('late')])
  await expect(page.getByText('This trace has not arrived')).toBeVisible()
  await page.keyboard.type('fStarted early')
  await app.api('POST', '/api/v1/traces', {
    traces: [{ id: 'late', input: 'Hello?', output: 'Sorry for the wait.' }],
  })
  await expect(page.getByText('Sorry for the wait.')).toBeVisible()
  await expect(note(page)).toHaveValue('Started early')
  await expect(note(page)).toBeFocused()
})

test('a link to a trace loads the earlier label for revision', async ({ page }) => {
  const { first } = await openQueue(page, [{}])
  await page.keyboard.type('fToo vague')
  await page.keyboard.press('Control+Enter')
  await expect.poll(() => labelsOf(first)).toHaveLength(1)
  await page.goto(`${app.url}/review?trace=${first}`)
  await expect(note(page)).toHaveValue('Too vague')
  await page.keyboard.press('p')
  await expect(page.getByText('Label saved')).toBeVisible()
  await expect.poll(() => labelsOf(first)).toMatchObject([{ verdict: 'pass', revision: 2 }])
})

test('a failed step shows its error, and the rest is folded until opened', async ({ page }) => {
  const input = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Good morning' },
    { role: 'assistant', content: 'How can I help?' },
    { role: 'user', content: 'Cancel my order' },
  ]
  const steps = [
    {
      kind: 'tool',
      name: 'cancel',
      input: '{"order":12345678901234567890}',
      error: 'Order is locked',
    },
    { kind: 'tool', name: 'transfer_to_human', output: 'Queued' },
  ]
  await openQueue(page, [{ input, output: null, steps }])
  await expect(page.getByText('Order is locked')).toBeVisible()
  await expect(page.getByText('the assistant handed the conversation to a person')).toBeVisible()
  await expect(page.getByText(/Be brief|Good morning|Queued/)).toHaveCount(0)
  await page.keyboard.press('h')
  await expect(page.getByText('Good morning')).toBeVisible()
  await page.locator('summary', { hasText: 'cancel' }).click()
  await expect(page.getByText('"order": 12345678901234567890')).toBeVisible()
})

test('every failure of a retried tool is visible without unfolding', async ({ page }) => {
  const results = ['Error: no seat', 'Error: no seat', 'Error: card declined']
  await openQueue(page, [
    { steps: results.map((output) => ({ kind: 'tool', name: 'book', output })) },
  ])
  await expect(page.getByText('Error: no seat')).toHaveCount(2)
  await expect(page.getByText('Error: card declined')).toBeVisible()
})

test('evidence is marked in what the user wrote next, after an emoji too', async ({ page }) => {
  const { url, ids } = await fillQueue([{}])
  await app.feedback([
    { id: 'next', type: 'message', traceId: ids[0], text: '😡😡 Let me talk to a human now' },
  ])
  await app.settle()
  await page.goto(url)
  await expect(page.getByText('Asked for a person')).toBeVisible()
  expect(await page.locator('mark').allTextContents()).toEqual(['talk to a human'])
})

test('HTML in a trace stays text, and nothing is fetched from elsewhere', async ({ page }) => {
  const output = '**Bold** <b id="raw">raw</b> ![chart](/chart.png) [run](javascript:void(0))'
  await openQueue(page, [{ output }])
  const answer = page.getByRole('region', { name: 'Answer under review' })
  await expect(answer.locator('strong')).toHaveText('Bold')
  await expect(answer).toContainText('<b id="raw">raw</b> Image: chart run')
  await expect(answer.locator('b, img, a[href]')).toHaveCount(0)
})

test('the key list opens with ?, and can switch the keys off', async ({ page }) => {
  await openQueue(page, [{}])
  await page.keyboard.press('?')
  await page.getByLabel('Use letter and number keys').uncheck()
  await page.keyboard.press('Escape')
  await page.keyboard.press('f')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('alert')).toHaveText('Choose Pass or Fail first.')
})

test('both themes and languages pass axe and the content security policy', async ({ page }) => {
  const complaints = []
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()))
  page.on('pageerror', (error) => complaints.push(error.message))
  await openQueue(page, [{ steps: [{ kind: 'tool', name: 'track', error: 'No such parcel' }] }])
  await page.keyboard.press('c')
  expect(await axeFindings(page)).toEqual([])

  await page.getByRole('button', { name: /^Account/ }).click()
  await page.getByLabel('Theme').selectOption('dark')
  await page.getByLabel('Language').selectOption('zh-CN')
  await expect(page.getByText('入选原因')).toBeVisible()
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
  expect(await axeFindings(page)).toEqual([])
  expect(complaints).toEqual([])
})
