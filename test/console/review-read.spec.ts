import { expect, test } from '@playwright/test'
import { dataUri, png, SAMPLES } from '../support/media.js'
import { startTestServer } from '../support/server.js'
import { signIn } from './session.js'

let app
let serial = 0

test.beforeAll(async () => {
  app = await startTestServer()
})
test.afterAll(() => app.close())
test.beforeEach(({ context }) => signIn(context, app))

async function review(page, id) {
  await app.settle()
  await page.goto(`${app.url}/review?trace=${id}`)
  await expect(page.locator('.trace-id')).toHaveText(id)
  return id
}

async function open(page, trace) {
  const id = `read-${++serial}`
  const traces = [{ id, input: 'Can I get a refund?', output: 'Yes.', ...trace }]
  expect((await app.api('POST', '/api/v1/traces', { traces })).status).toBe(200)
  return review(page, id)
}

async function sendChat(...texts) {
  const id = `chat-${++serial}`
  const messages = texts.map((content, index) => ({
    role: index % 2 ? 'assistant' : 'user',
    content,
  }))
  await app.api('POST', '/api/v1/conversations', { conversations: [{ id, messages }] })
  return id
}

/** Selects the last place where the rendered text reads `wanted`. */
function select(page, within, wanted) {
  return page.locator(`${within} .markdown`).evaluate((root, text) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    const points: [Node, number][] = []
    while (walker.nextNode()) {
      const node = walker.currentNode
      for (let at = 0; at < node.textContent!.length; at++) points.push([node, at])
    }
    const start = root.textContent.lastIndexOf(text)
    const [last, offset] = points[start + text.length - 1]!
    getSelection()!.setBaseAndExtent(...points[start]!, last, offset + 1)
  }, wanted)
}

async function saved(page, traceId) {
  await page.keyboard.press('f')
  await page.keyboard.type('Wrong')
  await page.keyboard.press('Control+Enter')
  const labels = async () => (await app.api('GET', `/api/v1/labels?traceId=${traceId}`)).body.labels
  await expect.poll(labels).toHaveLength(1)
  return (await labels())[0]
}

const drawn = async (page) => (await page.locator('mark.highlight').allTextContents()).join('')
const answer = (page) => page.getByRole('region', { name: 'Answer under review' })

test('highlights are code points of the stored text, whatever Markdown hides', async ({ page }) => {
  // What is selected on screen, and its source between « and ».
  const cases = [
    ['90 days', '# 90 days\n\n👩‍👩‍👧 90 days or 🎉«90 days»'],
    ['very late', 'It is **so «very** _late»_ now'],
    ['policy.', '[See](https://example.com/policy.) «policy.»'],
    ['1 item', '1. «1 item»'],
    ['js = 2', '> ```js\n> «js = 2»\n> ```'],
    ['amp', 'Tom &amp; «amp»'],
    ['-5', '| a |\n| --- |\n| «-5» |'],
    ['after', '$a*b$ and \\(c_1\\) «after»'],
    ['chart 退款', '- [x] ![chart](https://example.com/chart) \\* «chart 退款»'],
  ]
  const annotated = cases.map(([, source]) => source).join('\n\n')
  const id = await open(page, {
    input: '😀😀 why **not**?',
    output: annotated.replace(/[«»]/g, ''),
  })
  for (const [shown] of cases) {
    await select(page, '.answer', shown)
    await page.keyboard.press('m')
  }
  await select(page, '.chat > .user', '**not')
  await page.getByRole('button', { name: 'Highlight', exact: true }).click()

  const brackets = Array.from(annotated).flatMap((point, at) => (/[«»]/.test(point) ? [at] : []))
  const ends = brackets.map((at, before) => at - before)
  const expected = cases.map((_, n) => ({ in: 'answer', start: ends[2 * n], end: ends[2 * n + 1] }))
  const { highlights } = await saved(page, id)
  expect(highlights).toHaveLength(cases.length + 1)
  expect(highlights).toEqual(
    expect.arrayContaining([...expected, { in: 'question', start: 7, end: 12 }]),
  )
  await review(page, id)
  await expect.poll(() => drawn(page)).toBe(`**not${cases.map(([shown]) => shown).join('')}`)
})

test('the keyboard alone highlights, and a click offers removal', async ({ page }) => {
  await open(page, { output: 'We refund for ninety whole days.' })
  const keys = ['m', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowLeft', 'Shift+ArrowRight', 'm']
  for (const key of keys) await page.keyboard.press(key)
  await expect.poll(() => drawn(page)).toBe('for ninety')
  await page.locator('mark.highlight').click()
  await page.getByRole('button', { name: 'Remove highlight' }).click()
  await expect(page.locator('mark.highlight')).toHaveCount(0)
})

test('one key opens the prompt or the steps, and marks the failing step', async ({ page }) => {
  const id = await open(page, {
    input: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Refund?' },
    ],
    steps: [
      { kind: 'other', name: 'agent' },
      { kind: 'retrieval', name: 'search', documents: [{ content: 'Thirty days.' }] },
      {
        kind: 'tool',
        name: 'orders',
        output: JSON.stringify([...Array(120_000).fill('parcel'), 'last']),
      },
    ],
  })
  await expect(page.getByText('Thirty days.')).toHaveCount(0)
  await page.keyboard.type('ytgg')
  await expect(page.getByText('Be brief.')).toBeVisible()
  await expect(page.getByText('Thirty days.')).toBeVisible()
  await expect(page.locator('pre').last()).not.toContainText('last')
  await page.getByRole('button', { name: /^Show all/ }).click()
  await expect(page.locator('pre .block').last()).toContainText('"last"')
  expect(await saved(page, id)).toMatchObject({ failingStep: 2 })
})

test('200 earlier turns unfold with the nearest in view', async ({ page }) => {
  const input = Array.from({ length: 401 }, (_, n) => ({
    role: n % 2 ? 'assistant' : 'user',
    content: `Message ${n}.`,
  }))
  await open(page, { input })
  await page.keyboard.press('h')
  await expect(page.locator('tb-history > .turn')).toHaveCount(400)
  await expect(page.getByText('Message 398.')).toBeInViewport()
  await expect(page.getByText('Message 400.')).toBeInViewport()
})

test('evidence at the end of a long next message is in view', async ({ page }) => {
  const id = await sendChat(
    'Refund?',
    'No.',
    `${'Order line 🎉\n'.repeat(14)}Let me talk to a human.`,
    'Yes.',
  )
  await review(page, `${id}:1`)
  await expect(page.locator('.next mark')).toHaveText('talk to a human')
  await expect(page.locator('.next mark')).toBeInViewport()
})

test('other turns are listed when asked for, and labelled in place', async ({ page }) => {
  const id = await sendChat('First?', 'One.', 'Second?', 'Two.', 'Third?', 'Three.')
  await app.api('POST', '/api/v1/labels', {
    traceId: `${id}:1`,
    verdict: 'pass',
    annotator: app.admin.email,
  })
  await review(page, `${id}:2`)
  await expect(page.locator('tb-turns li')).toHaveCount(0)
  await page.keyboard.press('j')
  await expect(answer(page)).toContainText('Three.')
  await page.getByRole('button', { name: /First\?\s+Pass/ }).click()
  await expect(answer(page)).toContainText('One.')
  await page.keyboard.press('j')
  await expect(answer(page)).toContainText('Two.')
  expect(await saved(page, `${id}:2`)).toMatchObject({ verdict: 'fail' })
})

test('a failed model call and a low score are named', async ({ page }) => {
  const id = await open(page, { output: null, steps: [{ kind: 'model', error: 'Overloaded' }] })
  await expect(answer(page)).toContainText('No answer: the model call failed')
  await app.api('POST', '/api/v1/scores', {
    scores: [{ id, traceId: id, name: 'faithfulness', value: 0.2 }],
  })
  await review(page, id)
  await expect(page.getByRole('region', { name: 'Why this one' })).toContainText(
    'faithfulness: 0.2',
  )
})

test('hostile text stays inert everywhere in a trace', async ({ page }) => {
  const hostile = `<script>alert(1)</script> <img src="${app.url}/leak" onerror="alert(1)">
![pixel](${app.url}/leak) [go](javascript:alert(1)) <javascript:alert(1)> [go](data:text/html,x)`
  const effects: string[] = []
  page.on('dialog', (dialog) => effects.push(dialog.message()))
  page.on('request', (request) => request.url().endsWith('/leak') && effects.push(request.url()))
  await open(page, {
    input: ['system', 'user', 'assistant', 'user'].map((role) => ({ role, content: hostile })),
    output: hostile,
    steps: [
      { kind: 'tool', name: '<b>tool</b>', output: hostile, documents: [{ content: hostile }] },
    ],
  })
  await page.keyboard.type('yht')
  await expect(page.locator('.chat :is(.markdown, pre)', { hasText: '<script>' })).toHaveCount(7)
  await expect(page.locator('.chat :is(script, img, b, a[href]:not([href^=http]))')).toHaveCount(0)
  expect(effects).toEqual([])
})

test('an erased trace says so', async ({ page }) => {
  const id = await open(page, { userId: 'leaver' })
  await app.api('POST', '/api/v1/erasures', { userId: 'leaver', confirm: true })
  await page.goto(`${app.url}/review?trace=${id}`)
  await expect(page.getByText('This trace was erased')).toBeVisible()
})

test('the Traces page does not call the answer under review', async ({ page }) => {
  await page.goto(`${app.url}/traces?trace=${await open(page, {})}`)
  await expect(page.getByRole('region', { name: 'Answer', exact: true })).toContainText('Yes.')
})

test('images show and audio plays, and nothing remote is loaded', async ({ page }) => {
  const hosts = new Set()
  page.on('request', (request) => hosts.add(new URL(request.url()).host))
  const id = await open(page, {
    input: `${dataUri(png(90))}\n${dataUri(SAMPLES, 'audio/pcm')}\nWhat is this?`,
    output: `![plan](${dataUri(png(200, 60))}) ![far](https://example.com/a.png) A tile.`,
  })
  const widths = () =>
    page
      .locator('tb-attachment img')
      .evaluateAll((all: HTMLImageElement[]) => all.map((one) => one.naturalWidth))
  await expect.poll(widths).toEqual([120, 60])
  await expect(page.locator('audio')).toHaveJSProperty('duration', 1)
  expect([...hosts].filter(Boolean)).toEqual([new URL(app.url).host])
  await select(page, '.answer', 'A tile')
  await page.keyboard.press('m')
  await saved(page, id)
  await review(page, id)
  await expect.poll(() => drawn(page)).toBe('A tile')
})

test('maths is drawn, and arithmetic, prices and sources lose no character', async ({ page }) => {
  const plain = [
    '2*3*4 or x**2, ~5 to ~7 days',
    '$5 to $9, $5-$9 or 5$ and 9$',
    '[1]: https://example.com/a',
  ]
  const maths = [
    '\\(r^2\\) and $a*b + c*d$',
    'So\n\\[\nx_1\n- y_1\n\\]',
    '$$\\{x\\}$$',
    '$\\nosuch{x}$',
  ]
  await open(page, { output: [...plain, ...maths].join('\n\n') })
  await expect(answer(page).locator('math')).toHaveCount(4)
  for (const text of [...plain, '$\\nosuch{x}$']) {
    await expect(answer(page).getByText(text, { exact: true })).toBeVisible()
  }
})

test('each block runs in the direction of most of its words', async ({ page }) => {
  await open(page, {
    output: 'BluePot 12 متاح الآن في المتجر\n\nسلام means peace\n\n- افتح Shop الآن',
  })
  const directions = await answer(page)
    .locator('.markdown > *')
    .evaluateAll((blocks) => blocks.map((block) => getComputedStyle(block).direction))
  expect(directions).toEqual(['rtl', 'ltr', 'rtl'])
})
