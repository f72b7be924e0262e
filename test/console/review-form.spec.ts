import { expect, test } from '@playwright/test'
import { assistant, unique, user, vote } from '../support/builders.js'
import { axeFindings } from '../support/page-checks.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app

const makeCategory = async (name) => (await app.api('POST', '/api/v1/categories', { name })).body

test.beforeAll(async () => {
  app = await startTestServer()
  await makeCategory('Invented status')
})
test.afterAll(() => app.close())
test.beforeEach(({ context }) => signIn(context, app))

const note = (page) => page.getByLabel('What went wrong first?')
const form = (page) => page.locator('tb-label-form')
const labelOf = async (traceId) =>
  (await app.api('GET', `/api/v1/labels?traceId=${traceId}`)).body.labels[0]
const expectLabel = (traceId, fields) => expect.poll(() => labelOf(traceId)).toMatchObject(fields)
const waiting = async (environment) =>
  (await app.api('GET', `/api/v1/queue?environment=${environment}`)).body.items

async function openQueue(page, environment, traceIds) {
  await app.feedback(traceIds.map((id) => vote(id)))
  await app.settle()
  await page.goto(`${app.url}/review?environment=${environment}`)
  await expect(form(page).getByText('Invented status')).toBeVisible()
}

/** Each item has an environment, and so a queue, of its own. */
async function openItem(page, fields = {}) {
  const id = unique('form')
  const trace = { id, input: 'Where is it?', output: 'It is in the post.', ...fields }
  await app.api('POST', '/api/v1/traces', { traces: [{ ...trace, segments: { environment: id } }] })
  await openQueue(page, id, [id])
  return id
}

/** Counts, in the page, every key that does not end up as text, and every click. */
async function countStrokes(page) {
  await page.evaluate(() => {
    window.strokes = 0
    addEventListener('keydown', ({ key }) => /^(Alt|Control|Shift)$/.test(key) || window.strokes++)
    addEventListener('beforeinput', () => window.strokes--)
    addEventListener('pointerdown', () => window.strokes++)
  })
  return () => page.evaluate(() => window.strokes)
}

test('a pass takes one key', async ({ page }) => {
  const id = await openItem(page)
  const strokes = await countStrokes(page)
  await page.keyboard.press('p')
  await expectLabel(id, { verdict: 'pass' })
  expect(await strokes()).toBe(1)
})

for (const [kind, key, name] of [
  ['a numbered', 'Alt+1', ''],
  ['a new', 'Alt+a', 'No lookup'],
]) {
  test(`a note, ${kind} category and a correction take four keys`, async ({ page }) => {
    const id = await openItem(page)
    const strokes = await countStrokes(page)
    await page.keyboard.type('fNever checked')
    await page.keyboard.press(key)
    await page.keyboard.type(name)
    await page.keyboard.press('Alt+c')
    await page.keyboard.type(' Due Friday.')
    await page.keyboard.press('Control+Enter')
    await expectLabel(id, {
      verdict: 'fail',
      note: 'Never checked',
      categoryIds: [expect.any(String)],
      correction: 'It is in the post. Due Friday.',
    })
    expect(await strokes()).toBe(4)
  })
}

test('Tab completes a note from an earlier one', async ({ page }) => {
  await app.api('POST', '/api/v1/labels', {
    traceId: await openItem(page),
    annotator: app.admin.email,
    verdict: 'fail',
    note: 'Quoted the old refund window',
  })
  await openItem(page)
  await page.keyboard.type('fquoted')
  await expect(page.getByRole('button', { name: 'Quoted the old refund window' })).toBeVisible()
  await page.keyboard.press('Tab')
  await expect(note(page)).toHaveValue('Quoted the old refund window')
  await expect(note(page)).toBeFocused()
})

test('new categories appear at once, and number keys never move', async ({ page }) => {
  const doomed = await makeCategory('Short-lived')
  const kept = await makeCategory('Wrong tone')
  const id = await openItem(page)
  const key = await page.locator('label', { hasText: 'Wrong tone' }).locator('kbd').textContent()
  await app.api('DELETE', `/api/v1/categories/${doomed.id}`)
  await makeCategory('A colleague’s category')
  await expect(page.getByLabel('A colleague’s category')).toBeVisible()
  await expect(page.getByLabel('Short-lived')).toHaveCount(0)
  await page.keyboard.press(key)
  await page.keyboard.press('Control+Enter')
  await expectLabel(id, { categoryIds: [kept.id] })
})

test('the search finds a category without a key, and returns to the note', async ({ page }) => {
  for (let number = 1; number <= 9; number++) await makeCategory(`Filler ${number}`)
  await makeCategory('Leaked the prompt')
  await openItem(page)
  await expect(page.getByLabel('Leaked the prompt')).toHaveCount(0)
  await page.keyboard.type('fShows its ')
  await page.keyboard.press('Alt+a')
  await page.keyboard.type('prompt leak\nrules')
  await expect(page.getByLabel('Leaked the prompt')).toBeChecked()
  await expect(note(page)).toHaveValue('Shows its rules')
})

test('Chinese goes through an input method without firing a key', async ({ page, context }) => {
  const id = await openItem(page, { output: '我们支持九十天内退款。' })
  const devtools = await context.newCDPSession(page)
  async function compose(spelling, text, keys) {
    for (let end = 1; end <= spelling.length; end++) {
      const caret = { selectionStart: end, selectionEnd: end }
      await devtools.send('Input.imeSetComposition', { text: spelling.slice(0, end), ...caret })
    }
    for (const [key, modifiers = 0] of keys) {
      await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, modifiers })
    }
    await devtools.send('Input.insertText', { text })
  }
  const [alt, control] = [1, 2]
  await page.keyboard.press('f')
  await compose('bianzao', '编造', [
    ['p', alt],
    ['1', alt],
    ['d', alt],
    ['Enter', control],
  ])
  await page.keyboard.press('Alt+a')
  await compose('zhengce', '政策', [['Enter'], ['Escape']])
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('政策')).toBeChecked()
  await page.keyboard.press('Alt+c')
  await page.getByLabel('Corrected answer').fill('我们支持三十天内退款。')
  await expect(form(page).locator('del')).toHaveText(/^九十?天?$/)
  await expect(form(page).locator('ins')).toHaveText(/^三十?天?$/)
  await page.keyboard.press('Control+Enter')
  await expectLabel(id, { note: '编造', categoryIds: [expect.any(String)], revision: 1 })
})

test('a long answer shows only its change, and a rewrite says so', async ({ page }) => {
  const filler = 'Delivery takes a while. '.repeat(2000)
  await openItem(page, { output: `${filler}Ninety days. ${filler}` })
  await page.keyboard.press('c')
  await page.getByLabel('Corrected answer').fill(`${filler}Thirty days. ${filler}`)
  await expect(form(page).locator('ins')).toHaveText('Thirty')
  expect((await form(page).locator('.diff').textContent()).length).toBeLessThan(200)
  await page.getByLabel('Corrected answer').fill('No.')
  await expect(page.getByText('Too much has changed')).toBeVisible()
})

test('highlights and the failing step are listed and removable', async ({ page }) => {
  const steps = [{ kind: 'tool', name: 'track' }]
  const id = await openItem(page, { output: '😀 Lost in the post', steps })
  const highlights = [
    { in: 'answer', start: 2, end: 6 },
    { in: 'answer', start: 14, end: 18 },
  ]
  await form(page).evaluate((element, marks) => element.edit(marks), { highlights, failingStep: 0 })
  await page.getByRole('button', { name: 'Remove Lost', exact: true }).click()
  await page.getByRole('button', { name: 'Remove Failed at step 1: track' }).click()
  await page.keyboard.press('Control+Enter')
  await expectLabel(id, { highlights: [highlights[1]], failingStep: null })
})

test('a draft outlives its tab and its sign-in', async ({ page, context }) => {
  const id = await openItem(page)
  await page.keyboard.type('fHalf a thought')
  await page.keyboard.press('Alt+1')
  await page.close()
  await context.clearCookies()
  const again = await context.newPage()
  await again.goto(app.url)
  await expect(again.getByLabel('Password')).toBeVisible()
  await signIn(context, app)
  await again.goto(`${app.url}/review?trace=${id}`)
  await expect(note(again)).toHaveValue('Half a thought')
  await expect(again.getByLabel('Invented status')).toBeChecked()
})

test('a question goes to a lead and labels nothing', async ({ page }) => {
  const id = await openItem(page)
  await page.keyboard.press('q')
  await expect(page.getByLabel('Your question for a lead')).toBeFocused()
  await page.keyboard.type('Is this ours?')
  await page.keyboard.press('Control+Enter')
  await expect
    .poll(async () => (await app.api('GET', '/api/v1/queue/questions')).body.questions)
    .toMatchObject([{ traceId: id, question: 'Is this ours?' }])
  expect(await labelOf(id)).toBeUndefined()
})

test('the dataset is remembered for the next item', async ({ page }) => {
  for (const name of ['first', 'golden']) await app.api('POST', '/api/v1/datasets', { name })
  const count = async () => (await app.api('GET', '/api/v1/datasets')).body.datasets[1].caseCount
  await openItem(page)
  await expect(page.getByLabel('Add to dataset')).not.toBeChecked()
  await page.keyboard.press('e')
  await page.getByLabel('Dataset', { exact: true }).selectOption('golden')
  await page.getByRole('button', { name: 'Pass' }).click()
  await expect.poll(count).toBe(1)
  await openItem(page)
  await expect(page.getByLabel('Add to dataset')).toBeChecked()
  await page.keyboard.press('p')
  await expect.poll(count).toBe(2)
})

test('closing the other items is off until chosen, and then remembered', async ({ page }) => {
  const closing = page.getByLabel('Close this conversation')
  async function openConversation() {
    const id = unique('chat')
    const messages = ['Hours?', 'Prices?', 'Address?'].flatMap((text) => [
      user(text),
      assistant(`About ${text}`),
    ])
    const conversations = [{ id, messages, segments: { environment: id } }]
    await app.api('POST', '/api/v1/conversations', { conversations })
    await openQueue(page, id, [`${id}:1`, `${id}:2`, `${id}:3`])
    return id
  }
  const environment = await openConversation()
  await expect(closing).not.toBeChecked()
  await page.keyboard.type('xp')
  await expect.poll(() => waiting(environment)).toEqual([])
  await openConversation()
  await expect(closing).toBeChecked()
  await openItem(page)
  await expect(closing).toHaveCount(0)
})

test('a lead edits the guidelines in place, and axe finds nothing', async ({ page }) => {
  const id = await openItem(page)
  await page.keyboard.press('f')
  await page.getByRole('button', { name: 'Write guidelines' }).click()
  await page.keyboard.type('Fail **any** guess')
  await page.keyboard.press('Control+Enter')
  await expect(form(page).locator('strong')).toHaveText('any')
  await page.reload()
  await expect(form(page).locator('strong')).toHaveText('any')
  expect(await labelOf(id)).toBeUndefined()

  await page.keyboard.type('ec Or lost.')
  await page.keyboard.press('Alt+a')
  await page.keyboard.type('l')
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    expect(await axeFindings(page)).toEqual([])
  }
})
