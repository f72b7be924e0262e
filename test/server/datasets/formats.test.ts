import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { grade, rubric, score } from '../../../server/features/datasets/formats/promptfoo-grader.js'
import { plainText } from '../../../server/features/datasets/grading/phrases.js'
import { toReplayMessages } from '../../../server/features/datasets/replay-messages.js'
import { assistant, user } from '../../support/builders.js'
import { exported, exportedLines, linesOf } from '../../support/exported.js'

const promptfooTest = async (fields) => (await exportedLines('promptfoo', fields))[0]

/** Grades an output as promptfoo does, with a judge that says `judged`. */
function passes({ assert, vars }, output, judged) {
  const rubrics = assert.slice(1).map((assertion) => ({ assertion, pass: judged }))
  return score({}, { componentResults: [grade(output, { vars }), ...rubrics] }).pass
}

test("in promptfoo, the judge's verdict counts only for an answer that nobody has graded", async () => {
  const written = await promptfooTest({ correction: 'For 30 days.', note: 'Wrong term' })
  const outputs = ['You can return it for 90 days.', 'For 30 days.', 'For a month.']
  expect(written.assert.map(({ type }) => type)).toEqual(['javascript', 'llm-rubric'])
  expect(outputs.map((output) => passes(written, output, true))).toEqual([false, true, true])
  expect(outputs.map((output) => passes(written, output, false))).toEqual([false, true, false])
  expect(rubric('', written)).toMatch(/Wrong term.*How long can I return it.*For 30 days/s)
})

test('any bad answer fails its promptfoo test, and any correction passes', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.string({ unit: fc.constantFrom('a', 'A', ' ', '.', '退', 'file://', '{{x}}') }),
  )
  const property = fc.asyncProperty(text, text, async (answer, correction) => {
    fc.pre(plainText(correction) !== '' && plainText(correction) !== plainText(answer))
    const written = await promptfooTest({ answer, correction })
    expect(passes(written, answer, true)).toBe(false)
    expect(passes(written, correction, false)).toBe(true)
  })
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

test("keeps users' text out of what promptfoo renders, loads or runs", async () => {
  const template = '{{env.SHOP_TOKEN}}'
  const input = [{ role: 'user', content: 'file://notes.txt' }]
  const written = await promptfooTest({ input, answer: template, correction: `${template}!` })

  expect(Object.keys(written.vars)).toEqual(['case'])
  expect(written.vars.case.answer).toBe(template)
  expect(written.vars.case.messages[0].content).toBe(' file://notes.txt')
  expect(JSON.stringify([written.assert, written.description])).not.toMatch(/\{[{%#]/)
})

test('a case is one line for every reader', async () => {
  const note = 'a\nb\u2028c\u0085d'
  const line = await exported('jsonl', { note })
  expect(line.match(/[\n\u2028\u0085]/g)).toEqual(['\n'])
  expect(JSON.parse(line).note).toBe(note)
})

test('pairs tool calls that were logged without ids with their results', () => {
  const toolCalls = ['order', 'stock'].map((name) => ({ name, arguments: '{}' }))
  const [asked, ...results] = toReplayMessages([
    { role: 'assistant', content: '', toolCalls },
    { role: 'tool', content: 'delivered' },
    { role: 'tool', content: 'sold out' },
  ])
  expect(asked.tool_calls.map(({ id }) => id)).toEqual(['call_0_0', 'call_0_1'])
  expect(results.map((result) => result.tool_call_id)).toEqual(['call_0_0', 'call_0_1'])
})

test.each([
  ['csv', (text) => parse(text, { bom: true, columns: true }).map((row) => row.expected)],
  ['deepeval', (text) => linesOf(text).map((row) => row.expected_output)],
  ['ragas', (text) => linesOf(text).map((row) => row.reference)],
  ['langsmith', (text) => linesOf(text).map((row) => row.outputs.answer)],
  ['phoenix', (text) => linesOf(text).map((row) => row.output.answer)],
  ['openai', (text) => linesOf(text).map((row) => row.messages.at(-1).content)],
])('%s expects corrections and passed answers, never a bad answer', async (format, expectedIn) => {
  const text = await exported(
    format,
    { answer: 'bad' },
    { answer: 'bad', correction: 'bad\n' },
    { answer: 'bad', correction: '三十天 🙂' },
    { answer: '0', verdict: 'pass' },
  )
  expect(expectedIn(text).filter(Boolean)).toEqual(['三十天 🙂', '0'])
})

test('a spreadsheet reads CSV as UTF-8 text, with no formula', async () => {
  const name = 'tone: rude, "curt"'
  const text = await exported('csv', { answer: '=1+1', note: 'a\nb', categories: [{ name }] })
  const [row] = parse(text, { bom: true, columns: true })

  expect(text[0]).toBe('\ufeff')
  expect(row).toMatchObject({ answer: "'=1+1", note: 'a\nb', critical: 'false' })
  expect(JSON.parse(row.categories)).toEqual([name])
})

test('only the last answer of an OpenAI conversation is trained on', async () => {
  const [{ messages }] = await exportedLines('openai', {
    input: [user('Hi'), assistant('Go away'), user('How long?')],
    documents: [{ content: 'Returns: 30 days' }],
    correction: '30 days.',
  })
  const trained = messages.filter(({ role, weight }) => role === 'assistant' && weight !== 0)

  expect(trained).toEqual([assistant('30 days.')])
  expect(messages.at(-2).content).toContain('Returns: 30 days')
})

const LONG_ID = '107505301260286111'
const order = `{"order":${LONG_ID}}`
const cutCase = {
  tools: `[{"name":"shop.find","input_schema":{"properties":{"order":{"const":${LONG_ID}}}}}]`,
  failingStep: { index: 1, kind: 'tool', name: 'cancel', arguments: order },
  afterCut: {
    toolResults: [{ name: 'cancel', arguments: order, result: 'Done', error: null }],
    documents: [],
  },
  correctCall: { name: 'shop.find', arguments: order },
  correction: 'It ships today.',
  checks: [
    { type: 'tool_not_called', value: 'cancel', arguments: order },
    { type: 'tool_order', value: 'sign_in, shop.find' },
  ],
  grades: [{ text: 'Cancelled.', toolCalls: [], verdict: 'fail', by: 'ann' }],
}

test.each([
  ['jsonl', (row) => row],
  ['promptfoo', (row) => row.vars.case],
  ['deepeval', (row) => row.additional_metadata],
  ['langsmith', (row) => row.metadata],
  ['phoenix', (row) => row.metadata],
  ['ragas-companion', (row) => row],
  ['openai-companion', (row) => row],
])('%s carries the cut, the right call, checks and grades', async (format, fieldsIn) => {
  const { tools: _, ...carried } = cutCase
  const [row] = await exportedLines(format, cutCase)
  expect(fieldsIn(row)).toMatchObject(carried)
})

test('a cut case expects the right call, not the text after it', async () => {
  const line = async (format) => (await exportedLines(format, cutCase))[0]
  const [row] = parse(await exported('csv', cutCase), { bom: true, columns: true })
  const call = `Call shop.find with ${order}`

  expect(row.expected).toBe(call)
  for (const field of ['failingStep', 'afterCut', 'correctCall', 'checks', 'grades']) {
    expect(JSON.parse(row[field])).toEqual(cutCase[field])
  }
  expect((await line('ragas')).reference).toBe(call)
  expect(await line('deepeval')).toMatchObject({
    expected_output: call,
    expected_tools: [{ name: 'sign_in' }, { name: 'shop.find' }],
  })
  expect((await line('langsmith')).outputs).toEqual({ toolCall: cutCase.correctCall })
  expect((await line('phoenix')).output).toEqual({ toolCall: cutCase.correctCall })
  const { messages, tools } = await line('openai')
  expect(messages.at(-1).tool_calls[0].function).toEqual({ name: 'shop_find', arguments: order })
  expect(tools[0].function.name).toBe('shop_find')
})

test('a long integer keeps every digit', async () => {
  const golden = await exported('deepeval', cutCase)
  expect(golden.split(`"input_parameters":${order}`)).toHaveLength(3)
  expect(await exported('openai', cutCase)).toContain(`{"const":${LONG_ID}}`)
})
