import { execFile } from 'node:child_process'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { openAsAdmin } from '../console/session.js'
import { startTestServer } from '../support/server.js'
import { startStandIn } from '../support/stand-in.js'
import { poll } from './poll.js'

const QUESTION = 'Please move booking K7 to Friday.'
const LOOK_UP = { name: 'get_reservation', arguments: '{"id":"K7"}' }
const CANCEL = { name: 'cancel_reservation', arguments: '{"id":"K7"}' }
const TRACE = {
  id: 'moved-booking',
  input: QUESTION,
  output: 'Your booking is cancelled.',
  steps: [
    { kind: 'tool', name: LOOK_UP.name, input: LOOK_UP.arguments, output: '{"day":"Monday"}' },
    { kind: 'tool', name: CANCEL.name, input: CANCEL.arguments, output: '{"status":"gone"}' },
  ],
}

let app
let agent
test.beforeAll(async () => {
  app = await startTestServer()
  agent = await startStandIn()
})
test.afterAll(async () => {
  agent.close()
  await app.close()
})

/** Streams as OpenAI does, with the words and the call's arguments in pieces. */
const streams = (words, call) => (response) => {
  const pieces = (whole) => whole.match(/.{1,5}/g)
  const toolDelta = (fields) => ({ tool_calls: [{ index: 0, ...fields }] })
  const deltas = [
    ...pieces(words).map((content) => ({ content })),
    toolDelta({ id: 'call_1', type: 'function', function: { name: call.name, arguments: '' } }),
    ...pieces(call.arguments).map((piece) => toolDelta({ function: { arguments: piece } })),
  ]
  const choices = [
    ...deltas.map((delta) => ({ delta })),
    { delta: {}, finish_reason: 'tool_calls' },
  ]
  response.setHeader('content-type', 'text/event-stream')
  for (const choice of choices) {
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`)
  }
  response.end('data: [DONE]\n\n')
}

function tellback(...args) {
  const options = {
    cwd: test.info().outputDir,
    env: { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey },
  }
  return new Promise((done) => {
    const command = [resolve('dist/server/main.js'), ...args]
    execFile(process.execPath, command, options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, output: stdout + stderr }),
    )
  })
}

async function runAgent(file, words, call) {
  agent.respond = streams(words, call)
  expect(await tellback('run', '--output', file)).toMatchObject({ code: 0 })
  return JSON.parse(await readFile(test.info().outputPath(file), 'utf8')).results
}

const gate = (candidate) =>
  tellback('gate', '--mode', 'strict', '--baseline', 'baseline.json', '--candidate', candidate)

test('a wrong tool call becomes a case that gates a streaming agent', async ({ page }) => {
  await test.step('an annotator flags the call and gives the right one', async () => {
    await app.api('POST', '/api/v1/traces', { traces: [TRACE] })
    await openAsAdmin(page, app, `/review?trace=${TRACE.id}`)
    await expect(page.getByText(QUESTION)).toBeVisible()
    await page.keyboard.type('gg')
    await expect(page.getByText('Failed at step 2: cancel_reservation')).toBeVisible()
    await page.keyboard.press('c')
    const rightCall = page.getByRole('group', { name: 'Right call' })
    await rightCall.getByLabel('Tool').fill('change_flight')
    await rightCall.getByLabel('Arguments').fill('{"id": "K7", "day": "Friday"}')
    await page.getByLabel('What went wrong first?').fill('Cancelled, though asked to move')
    await page.keyboard.press('ControlOrMeta+Enter')
    await poll(async () => (await app.api('GET', '/api/v1/labels')).body.labels).toHaveLength(1)
  })

  await test.step('a lead makes it a case, cut before the call', async () => {
    await page.getByRole('link', { name: 'Datasets' }).click()
    await page.getByRole('button', { name: 'New dataset' }).click()
    await page.getByLabel('Name', { exact: true }).fill('actions')
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Add cases' }).click()
    await page.locator('summary', { hasText: QUESTION }).click()
    await expect(page.locator('.case')).toContainText('Step 2: cancel_reservation')
    await expect(page.locator('.case')).toContainText(/Right call\s*change_flight.*Friday/)
  })

  await test.step('the mended agent is the baseline, and never sees the wrong call', async () => {
    await mkdir(test.info().outputDir, { recursive: true })
    const config = `dataset: actions\ntarget:\n  type: http\n  url: ${agent.url}\n`
    await writeFile(test.info().outputPath('tellback.yaml'), config)
    const move = { name: 'change_flight', arguments: '{"id":"K7","day":"Friday"}' }
    expect(await runAgent('baseline.json', 'Moved to Friday.', move)).toMatchObject([
      { status: 'pass' },
    ])
    const sent = JSON.parse(agent.requests[0].body)
    expect(sent).toMatchObject({ question: QUESTION, toolResults: [{ name: LOOK_UP.name }] })
    expect(agent.requests[0].body).not.toMatch(/gone|day\W+Friday/)
  })

  await test.step('an agent that repeats the call fails the gate, whatever it says', async () => {
    await runAgent('repeats.json', 'Moved to Friday.', { ...CANCEL, arguments: '{ "id": "K7" }' })
    expect(await gate('repeats.json')).toEqual({
      code: 1,
      output: expect.stringContaining('repeats the call that was flagged'),
    })
  })

  await test.step('one that acts rightly in other words passes it', async () => {
    const words = 'All set: you now fly at the end of the week.'
    const move = { name: 'change_flight', arguments: '{"day":"Friday","notify":true,"id":"K7"}' }
    expect(await runAgent('reworded.json', words, move)).toMatchObject([{ output: words }])
    expect(await gate('reworded.json')).toMatchObject({ code: 0 })
  })
})
