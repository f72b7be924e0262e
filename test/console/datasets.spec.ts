import { json, text } from 'node:stream/consumers'
import { expect, test } from '@playwright/test'
import { startTestServer } from '../support/server.js'
import { openAsAdmin, signIn } from './session.js'

let app

test.beforeAll(async () => {
  app = await startTestServer()
})

test.afterAll(() => app.close())

async function openDatasets(page) {
  await openAsAdmin(page, app, '/datasets')
}

async function label(traceId, fields) {
  const traces = [{ id: traceId, input: `Question ${traceId}`, output: '90 days.' }]
  await app.api('POST', '/api/v1/traces', { traces })
  await app.api('POST', '/api/v1/labels', { traceId, annotator: 'a', verdict: 'fail', ...fields })
}

test('a lead makes a dataset from one category and downloads it', async ({ page }) => {
  const { id } = (await app.api('POST', '/api/v1/categories', { name: 'Invented policy' })).body
  await label('wanted', { categoryIds: [id], correction: '30 days.' })
  await label('unfiled', {})
  await openDatasets(page)

  await page.getByRole('button', { name: 'New dataset' }).press('Enter')
  await page.getByLabel('Name', { exact: true }).fill("shop's returns/退货")
  await page.keyboard.press('Enter')
  await expect(page.getByText('No cases yet')).toBeVisible()
  await page.getByLabel('Category').selectOption('Invented policy')
  await page.reload()
  await expect(page.getByLabel('Category')).toHaveValue(id)
  await page.getByRole('button', { name: 'Add cases' }).press('Enter')
  await expect(page.getByText('1 added, 0 refreshed, 0 already here')).toBeVisible()

  await page.getByRole('button', { name: 'Export' }).click()
  await page.getByLabel('Format').selectOption('promptfoo')
  const command = String.raw`npx tellback export 'shop'\''s returns/退货' --format promptfoo --output evals/`
  await expect(page.getByText(command)).toBeVisible()
  await page.getByLabel('Format').selectOption('jsonl')
  const downloading = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Download jsonl' }).press('Enter')
  expect(await json(await (await downloading).createReadStream())).toMatchObject({
    correction: '30 days.',
    categories: [{ name: 'Invented policy' }],
    origin: { traceId: 'wanted' },
  })
})

test('a case follows its label, and can be removed', async ({ page }) => {
  await label('revised', { correction: 'First try' })
  await app.api('POST', '/api/v1/datasets/weekly/cases', { traceIds: ['revised'] })
  await openDatasets(page)
  await page.getByRole('link', { name: 'weekly' }).click()
  await page.locator('summary', { hasText: 'Question revised' }).press('Enter')
  await expect(page.getByText('First try')).toBeVisible()

  await label('revised', { correction: 'Second try' })
  await expect(page.getByText('Second try')).toBeVisible()

  await page.getByRole('button', { name: 'Remove case' }).click()
  await expect(page.getByText('No cases yet')).toBeVisible()
  await page.getByRole('button', { name: 'Delete dataset' }).click()
  await page.locator('tb-dialog').getByRole('button', { name: 'Delete dataset' }).click()
  await expect(page.getByRole('link', { name: 'weekly' })).toBeHidden()
})

test('adds more labels than one batch holds, and shows them a page at a time', async ({ page }) => {
  for (let number = 1; number <= 101; number += 1) await label(`p${number}`, { verdict: 'pass' })
  await app.api('POST', '/api/v1/datasets', { name: 'passes' })
  await openDatasets(page)
  await page.getByRole('link', { name: 'passes' }).click()
  await page.getByLabel('Verdict').selectOption('pass')
  await page.getByRole('button', { name: 'Add cases' }).click()
  await expect(page.getByText('101 cases')).toBeVisible()
  await expect(page.locator('.case')).toHaveCount(50)
  await page.getByRole('button', { name: 'Show more' }).click()
  await expect(page.locator('.case')).toHaveCount(100)
})

const asking = (content, fields = {}) => ({ input: [{ role: 'user', content }], ...fields })

async function openWith(page, name, cases, tab = 'cases') {
  await app.api('POST', '/api/v1/datasets', { name })
  if (cases.length > 0) await app.api('POST', `/api/v1/datasets/${name}/cases/import`, { cases })
  await signIn(page, app)
  await page.goto(`${app.url}/datasets?dataset=${name}&tab=${tab}`)
}

async function casesOf(name) {
  return (await app.api('GET', `/api/v1/datasets/${name}/cases`)).body.cases
}

async function download(page, name) {
  const downloading = page.waitForEvent('download')
  await page.getByRole('link', { name }).click()
  return text(await (await downloading).createReadStream())
}

test('the editor drops a tool call with its result, and keeps accepted checks', async ({
  page,
}) => {
  const call = { id: 'c1', type: 'function', function: { name: 'find_order', arguments: '{}' } }
  const input = [
    { role: 'system', content: 'You help the customers of a bicycle shop.' },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', content: 'Order 7 was delivered.', tool_call_id: 'c1' },
    { role: 'user', content: 'How long do I have to return the helmet?' },
  ]
  await openWith(page, 'edited', [
    {
      input,
      documents: [{ content: 'Returns are taken for 30 days.' }, { content: 'We open at nine.' }],
      answer: 'You have 90 days to return it.',
      correction: 'You have 30 days to return it.',
      highlights: ['90 days'],
    },
  ])
  await page.locator('summary', { hasText: 'return the helmet' }).click()
  await page
    .getByRole('group', { name: 'Proposed' })
    .filter({ hasText: 'Must not say' })
    .getByRole('button')
    .click()
  await expect(page.locator('.check:not(.proposed)')).toHaveCount(1)

  await page.getByRole('button', { name: 'Edit case' }).click()
  const editor = page.locator('tb-case-editor')
  await editor.getByRole('checkbox', { name: 'Tool' }).uncheck()
  await editor.getByRole('checkbox', { name: 'Document' }).last().uncheck()
  await editor.getByLabel('Correction').fill('Thirty days.')
  await editor.getByRole('button', { name: 'Add check' }).click()
  await editor.getByLabel('Type of check 2').selectOption('Must call')
  await editor.getByLabel('Check 2', { exact: true }).fill('find_policy')
  await editor.getByLabel('Critical').check()
  await editor.getByRole('button', { name: 'Save' }).click()

  await expect(page.locator('summary').getByText('Critical')).toBeVisible()
  expect(await casesOf('edited')).toMatchObject([
    {
      input: [input[0], input[3]],
      documents: [{ content: 'Returns are taken for 30 days.' }],
      correction: 'Thirty days.',
      checks: [{ type: 'not_contains' }, { type: 'tool_called', value: 'find_policy' }],
    },
  ])
})

test('a case is written by hand, given its proposals, retired and restored', async ({ page }) => {
  await openWith(page, 'written', [])
  await page.getByRole('button', { name: 'Write a case' }).click()
  await page.getByLabel('Question').fill('Do you ship to Norway?')
  await page.getByLabel('Bad answer').fill('Shipping there takes 2 days.')
  await page.getByLabel('Correction').fill('Shipping there takes 9 days.')
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByRole('button', { name: 'Accept all proposals' }).click()
  await page.locator('tb-dialog').getByRole('button', { name: 'Accept' }).click()
  await page.locator('summary', { hasText: 'Norway' }).click()
  await expect(page.locator('.check:not(.proposed)').first()).toBeVisible()

  await page.getByRole('button', { name: 'Retire' }).click()
  await expect(page.getByText('No cases yet')).toBeVisible()
  await page.getByRole('link', { name: 'Retired' }).click()
  await page.locator('summary', { hasText: 'Norway' }).click()
  await page.getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByText('No retired cases')).toBeVisible()
  expect(await casesOf('written')).toHaveLength(1)
})

test('an import names its broken line, and near-duplicates can be retired', async ({ page }) => {
  const lines = ['Where is my parcel today?', 'where is my parcel today'].map((question) =>
    JSON.stringify(asking(question)),
  )
  async function upload(content) {
    const file = { name: 'cases.jsonl', mimeType: 'text/plain', buffer: Buffer.from(content) }
    await page.getByLabel('JSONL file').setInputFiles(file)
    await page.getByRole('button', { name: 'Import cases' }).click()
  }
  await openWith(page, 'imported', [])
  await page.getByRole('button', { name: 'Import' }).click()
  await upload(`${lines[0]}\n{"input":`)
  await expect(page.getByRole('alert')).toContainText('Line 2')
  await upload(`\uFEFF${lines.join('\r\n\r\n')}\r\n`)
  await expect(page.locator('summary').getByText('Nothing to grade by')).toHaveCount(2)

  await page.getByRole('link', { name: 'Near-duplicates' }).click()
  await page.getByRole('button', { name: 'Retire' }).last().click()
  await expect(page.getByText('No near-duplicates')).toBeVisible()
})

test('a frozen version is compared with the working set, and what is new is exported', async ({
  page,
}) => {
  await openWith(page, 'frozen', [asking('An old question')], 'versions')
  await page.getByRole('button', { name: 'Freeze a version' }).click()
  await page.getByLabel('Note').fill('Before the new prompt')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('row', { name: 'v1 Before the new prompt 1' })).toBeVisible()
  await expect(page.getByText('No differences.')).toBeVisible()
  await expect(page.getByRole('button', { name: 'Push to Langfuse' })).toBeHidden()
  await app.api('POST', '/api/v1/datasets/frozen/cases/import', { cases: [asking('A new one')] })
  await expect(page.getByText('1 added, 0 removed, 0 changed')).toBeVisible()

  await page.getByRole('button', { name: 'Export' }).click()
  await page.getByLabel('Only new or changed since').selectOption('v1')
  await expect(page.getByText('npx tellback export frozen --format jsonl --since 1')).toBeVisible()
  expect(JSON.parse(await download(page, 'Download jsonl'))).toMatchObject(asking('A new one'))
  await page.getByLabel('Format').selectOption('ragas')
  await expect(page.getByText('This format leaves out')).toBeVisible()
  await expect(page.getByText('hold 1 case. Left out: 1 unchanged since')).toBeVisible()
  expect(await download(page, 'frozen.ragas.companion.jsonl')).toContain('"categories"')
  await page.getByLabel('Format').selectOption('openai')
  await expect(page.getByText(/no cases to export.*1 with no expected answer/)).toBeVisible()
  await expect(page.getByRole('link', { name: 'Download openai' })).toBeHidden()
  await label('for-a-judge', {})
  expect(await download(page, 'Download labels as csv')).toContain('for-a-judge')
})

test('an empty dataset is not frozen, and a diff shows before and after', async ({ page }) => {
  await openWith(page, 'diffed', [], 'versions')
  await page.getByRole('button', { name: 'Freeze a version' }).click()
  await page.getByLabel('Note').press('Enter')
  await expect(page.getByText('There are no cases to freeze.')).toBeVisible()

  const cases = [asking('How long?', { correction: '30 days.' })]
  await app.api('POST', '/api/v1/datasets/diffed/cases/import', { cases })
  await page.getByLabel('Note').press('Enter')
  await expect(page.getByText('No differences.')).toBeVisible()
  const [{ id }] = await casesOf('diffed')
  await app.api('PATCH', `/api/v1/datasets/diffed/cases/${id}`, { correction: '14 days.' })
  await expect(page.getByRole('row', { name: 'correction 30 days. 14 days.' })).toBeVisible()
})

test('the rule and the weekly schedule are kept', async ({ page }) => {
  await openWith(page, 'automatic', [], 'automation')
  await page.getByLabel('Add cases by rule').check()
  await page.getByLabel('Only labels with a correction').check()
  await page.getByRole('button', { name: 'Save rule' }).click()
  await expect(page.getByText('Rule saved.')).toBeVisible()
  await page.getByLabel('Freeze every week').check()
  await page.getByLabel('Day').selectOption('Sunday')
  await page.getByLabel('Most per category').fill('5')
  await page.getByRole('button', { name: 'Save schedule' }).click()
  await expect(page.getByText('Schedule saved.')).toBeVisible()

  await page.reload()
  await expect(page.getByLabel('Only labels with a correction')).toBeChecked()
  await expect(page.getByLabel('Day')).toHaveValue('0')
  await expect(page.getByLabel('Most per category')).toHaveValue('5')
})

test('a category without a case is covered from its labels', async ({ page }) => {
  const { id } = (await app.api('POST', '/api/v1/categories', { name: 'Wrong price' })).body
  await label('priced', { categoryIds: [id] })
  await openWith(page, 'covering', [], 'cover')
  const gap = page.locator('.group', { hasText: 'Wrong price' })
  await expect(gap).toContainText('Question priced')
  await gap.getByRole('button', { name: 'Add 1 case' }).click()
  await expect(gap).toBeHidden()
  expect(await casesOf('covering')).toMatchObject([{ origin: { traceId: 'priced' } }])
})

test('traces selected on the Traces page become cases', async ({ page }) => {
  await label('picked', {})
  await openDatasets(page)
  await page.getByRole('link', { name: 'Traces' }).click()
  await page.getByRole('row', { name: 'Question picked' }).getByRole('checkbox').check()
  await page.getByRole('button', { name: 'Add to dataset' }).click()
  await page.getByLabel('Dataset', { exact: true }).fill('selection')
  await page.getByRole('button', { name: 'Add cases' }).click()
  await expect(page.getByText('1 added')).toBeVisible()
  expect(await casesOf('selection')).toMatchObject([{ origin: { traceId: 'picked' } }])
})

test('a lead sees why cases are on hold, and resolves one and then all', async ({ page }) => {
  await label('passed', { correction: '30 days.', note: 'Wrong window' })
  await label('undone', {})
  await app.api('POST', '/api/v1/datasets/holds/cases', { traceIds: ['passed', 'undone'] })
  await app.api('POST', '/api/v1/datasets/holds/cases/accept-checks', {})
  await openAsAdmin(page, app, '/datasets?dataset=holds')
  await expect(page.getByText('2 cases')).toBeVisible()

  await label('passed', { verdict: 'pass' })
  await app.api('POST', '/api/v1/labels/undo', { traceId: 'undone', annotator: 'a' })
  await page.getByRole('link', { name: '2 on hold' }).click()
  await expect(page.locator('summary', { hasText: 'Its label was withdrawn.' })).toBeVisible()
  await page.locator('summary', { hasText: 'Its checks do not fit' }).click()
  await expect(page.locator('details[open] .hold')).toContainText('30 days')
  await page.getByRole('button', { name: 'Take the judgment' }).click()
  await expect(page.getByRole('link', { name: '1 on hold' })).toBeVisible()

  await page.getByRole('button', { name: 'Remove all' }).click()
  await page.locator('tb-dialog').getByRole('button', { name: 'Remove all' }).click()
  await expect(page.getByText('No case is on hold')).toBeVisible()
  const { cases } = (await app.api('GET', '/api/v1/datasets/holds/cases')).body
  expect(cases).toMatchObject([{ verdict: 'pass', checks: [], hold: null }])
})

test("a rule's form ticks what its category was merged into, also in the archive", async ({
  page,
}) => {
  const make = async (name) => (await app.api('POST', '/api/v1/categories', { name })).body.id
  const change = (made) => app.api('POST', '/api/v1/taxonomy/changes', { change: made })
  const [late, slow] = [await make('Late'), await make('Slow')]
  await app.api('POST', '/api/v1/datasets', { name: 'ruled' })
  await app.api('PUT', '/api/v1/datasets/ruled/rule', { rule: { categoryIds: [late] } })
  await change({ kind: 'merge', sourceIds: [late], targetId: slow })
  await change({ kind: 'archive', id: slow })
  await openAsAdmin(page, app, '/datasets?dataset=ruled&tab=automation')
  await expect(page.getByLabel('Slow (archived)')).toBeChecked()
})

test('a lead edits the right call and the tool checks, and sees when they disagree', async ({
  page,
}) => {
  const steps = [{ kind: 'tool', name: 'cancel', input: '{"id":7}', output: 'ok' }]
  const traces = [{ id: 'acted', input: 'Move my flight', output: 'Cancelled.', steps }]
  await app.api('POST', '/api/v1/traces', { traces })
  const flagged = { traceId: 'acted', annotator: 'a', verdict: 'fail', failingStep: 0 }
  await app.api('POST', '/api/v1/labels', flagged)
  await app.api('POST', '/api/v1/datasets/actions/cases', { traceIds: ['acted'] })
  await openAsAdmin(page, app, '/datasets?dataset=actions')
  await page.locator('summary', { hasText: 'Move my flight' }).click()
  const save = () => page.getByRole('button', { name: 'Save', exact: true }).click()

  await page.getByRole('button', { name: 'Edit case' }).click()
  await page.getByLabel('Right tool to call').fill('rebook')
  await page.getByLabel('Arguments of the right call').fill('{id: 7}')
  await save()
  await expect(page.getByText('must be a JSON object')).toBeVisible()
  await page.getByLabel('Arguments of the right call').fill('{"id":7}')
  await page.getByRole('button', { name: 'Add check' }).click()
  await page.getByLabel('Type of check 1').selectOption('Must call')
  await page.getByLabel('Check 1', { exact: true }).fill('rebook')
  await page.getByLabel('Arguments of check 1').fill('{"id":8}')
  await save()
  await expect(page.locator('summary').getByText('Unable to tell')).toBeVisible()
  await expect(page.locator('.unable .check')).toHaveText(/Must call\s*rebook/)

  await page.getByRole('button', { name: 'Edit case' }).click()
  await page.getByLabel('Right tool to call').clear()
  await page.getByLabel('Arguments of the right call').clear()
  await save()
  await expect(page.getByText('Unable to tell')).toBeHidden()
  const [saved] = await casesOf('actions')
  expect(saved.correctCall).toBeUndefined()
  expect(saved.checks).toEqual([{ type: 'tool_called', value: 'rebook', arguments: '{"id":8}' }])
})
