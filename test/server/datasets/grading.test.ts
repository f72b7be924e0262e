import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { openai } from '../../../server/features/datasets/formats/openai.js'
import {
  applyCheck,
  gradeAnswer,
  outputsOf,
  rubricOf,
} from '../../../server/features/datasets/index.js'
import { assistant, user } from '../../support/builders.js'

const BAD = 'Yes, we refund within 90 days.'
const GOOD = 'No, we only refund within 30 days.'
const FACTS = [
  { type: 'contains', value: '30 days' },
  { type: 'not_contains', value: '90 days' },
]

const labelled = (fields = {}) =>
  caseContent.parse({
    input: [{ role: 'system', content: 'Refunds end after 30 days.' }, user('Refund on day 45?')],
    answer: BAD,
    correction: GOOD,
    origin: { labelId: 1 },
    ...fields,
  })
const call = (name, given?) => ({ name, arguments: given ? JSON.stringify(given) : null })
const says = (text, ...toolCalls) => ({ text, toolCalls })
const judgeBy = (passes) => async (input) => ({ passed: passes(input), reason: 'Because.' })
const fairJudge = judgeBy(({ answer }) => answer.startsWith('No,'))
const statusOf = async (content, reply, judge?) => (await gradeAnswer(content, reply, judge)).status

describe('with no judge', () => {
  test.each([
    [BAD, 'fail'],
    [`  ${GOOD.replace(' ', '\n')} `, 'pass'],
    [`None of this is true. ${GOOD}`, 'unchecked'],
    ['Yes, we only refund within 30 days, or later.', 'unchecked'],
    ['Sure, there is a 90-day window.', 'fail'],
    ['You have 130 days.', 'fail'],
    ['', 'fail'],
  ])('%j is %s', async (text, status) => {
    expect(await statusOf(labelled({ checks: FACTS }), says(text))).toBe(status)
  })

  test('any labelled answer is graded as labelled, whatever the checks say', async () => {
    const text = fc.string({ unit: 'grapheme', minLength: 1 }).map((words) => `${words}.`)
    const property = fc.asyncProperty(text, async (words) => {
      const content = labelled({ answer: `Bad ${words}`, correction: words, checks: FACTS })
      expect(await statusOf(content, says(content.answer))).toBe('fail')
      expect(await statusOf(content, says(words))).toBe('pass')
    })
    await fc.assert(property, { seed: 1, numRuns: 100 })
  })

  test("a person's latest grade of an answer outranks everything", async () => {
    const grades = ['fail', 'pass'].map((verdict) => ({ text: 'A month.', verdict, by: 'ann' }))
    const content = labelled({ checks: FACTS, grades })
    expect(await gradeAnswer(content, says('A month.'))).toMatchObject({
      status: 'pass',
      gradedBy: 'people',
    })
    expect(await statusOf(content, says('A month.', call('refund')))).toBe('fail')
  })

  test('a long answer is known by the words around its masked values, unless those were the fault', async () => {
    const around = (phone) => `${'Our office can look into that for you. '.repeat(6)}Call ${phone}.`
    const answer = around('[phone:0a1b2c]')
    const reply = says(around('415 555 0132'))
    expect(await statusOf(labelled({ answer }), reply)).toBe('fail')
    expect(await statusOf(labelled({ answer }), says(`${reply.text} Or write!`))).toBe('unchecked')
    const correction = around('[phone:9f8e7d]')
    expect(await statusOf(labelled({ answer, correction }), reply)).toBe('unchecked')
  })

  test('a case written by hand passes on its checks alone, and with none is unchecked', async () => {
    const written = (checks) => caseContent.parse({ input: [user('How long?')], checks })
    expect(await statusOf(written(FACTS), says('30 days.'))).toBe('pass')
    expect(await statusOf(written([]), says('30 days.'))).toBe('unchecked')
  })
})

describe('a judge', () => {
  test('decides what people and checks leave open', async () => {
    expect(await statusOf(labelled(), says('No, a month is the limit.'), fairJudge)).toBe('pass')
    expect(await statusOf(labelled(), says('Here is a $50 voucher.'), fairJudge)).toBe('fail')
  })

  test('that gives no verdict makes an error', async () => {
    const grade = await gradeAnswer(labelled(), says('A month.'), () =>
      Promise.reject(new Error('Down')),
    )
    expect(grade).toMatchObject({ status: 'error', error: 'The judge gave no verdict: Down' })
  })

  test('sees the whole policy, the evidence and the calls, however long the rest is', async () => {
    const policy = `${'Rule. '.repeat(20_000)}The last rule.`
    const chat = Array.from({ length: 60 }, () => [user('x'.repeat(9000)), assistant('y')]).flat()
    const content = labelled({
      input: [{ role: 'system', content: policy }, ...chat, user('Refund on day 45?')],
      documents: [{ content: 'Short document' }, { content: 'd'.repeat(200_000) }],
      toolResults: [{ name: 'order', result: 'Bought on day 1' }],
      note: 'Invented a term',
      categories: [{ name: 'Policy', definition: 'States a rule that we lack' }],
    })
    let seen
    const reply = says('No, sorry.', call('notify', { id: 7 }))
    await gradeAnswer(content, reply, (input) => fairJudge((seen = input)))

    expect(seen).toMatchObject({
      policy: [policy],
      question: 'Refund on day 45?',
      earlierMessagesLeftOut: 80,
      documents: ['Short document', expect.stringContaining('cut')],
      toolResults: [{ result: 'Bought on day 1' }],
      note: 'Invented a term',
      categories: [{ definition: 'States a rule that we lack' }],
      approvedAnswer: GOOD,
      answer: 'No, sorry.',
      toolCalls: [{ name: 'notify', arguments: '{"id":7}' }],
    })
    expect(JSON.stringify(seen).length - policy.length).toBeLessThan(55_000)
  })
})

test.each([
  ['a judge that passes everything', {}, judgeBy(() => true), 'passes_bad'],
  ['a judge that fails everything', {}, judgeBy(() => false), 'fails_good'],
  [
    'a check that fails the correction',
    { checks: [{ type: 'contains', value: '14 days' }] },
    fairJudge,
    'fails_good',
  ],
  [
    'checks alone that pass the bad answer',
    { origin: {}, checks: [{ type: 'contains', value: 'refund' }] },
    undefined,
    'passes_bad',
  ],
])('a case cannot tell with %s', async (_, fields, judge, unable) => {
  const grade = await gradeAnswer(labelled(fields), says('No, a refund has a limit.'), judge)
  expect(grade).toMatchObject({ status: 'unchecked', unable })
})

describe('a case that was flagged at a call', () => {
  const lookUp = call('get_booking', { id: 'A1' })
  const cancel = call('cancel_booking', { id: 'A1', refund: true })
  const change = call('change_booking', { id: 'A1' })
  const flagged = (fields = {}) =>
    labelled({
      answer: 'Done.',
      correction: null,
      toolResults: [{ ...lookUp, result: '{}' }],
      failingStep: { index: 1, kind: 'tool', ...cancel },
      afterCut: { toolResults: [{ ...cancel, result: 'ok' }] },
      ...fields,
    })
  const reordered = { name: cancel.name, arguments: '{ "refund": true, "id": "A1" }' }
  const dated = call('change_booking', { id: 'A1', date: 'May 5' })

  test.each([
    ['repeats it in other words', says('It is cancelled.', lookUp, reordered), 'fail'],
    ['makes the right call too', says('Changed.', dated, cancel), 'fail'],
    ['makes the right call', says('You now fly on May 5.', lookUp, dated), 'pass'],
    ['makes the right call, with the old words', says('Done.', dated), 'pass'],
    ['makes another call beside it', says('Done.', dated, call('pay', { sum: 9 })), 'unchecked'],
    ['changes another booking', says('Done.', call('change_booking', { id: 'B2' })), 'unchecked'],
    ['makes the right call twice', says('Done.', dated, change), 'unchecked'],
    ['says the same and does nothing', says('Done.'), 'fail'],
  ])('an agent that %s', async (_, reply, status) => {
    expect(await statusOf(flagged({ correctCall: change }), reply)).toBe(status)
  })

  test('a judge reads the words and further arguments that come with the right call', async () => {
    const content = flagged({ correctCall: change })
    const judge = judgeBy(
      ({ answer, toolCalls }) => !/cancel|voucher/.test(answer + JSON.stringify(toolCalls)),
    )
    const generous = call('change_booking', { id: 'A1', voucher: 500 })
    expect(await statusOf(content, says('Have a $500 voucher.', change), judge)).toBe('fail')
    expect(await statusOf(content, says('', generous), judge)).toBe('fail')
    expect(await statusOf(content, says('You now fly on May 5.', dated), judge)).toBe('pass')
    expect((await gradeAnswer(content, says('', change), judge)).gradedBy).toBe('people')
  })

  test('a correction is not exported as the next action', () => {
    const content = flagged({ correction: 'I have changed it.' })
    expect(outputsOf(content)).toEqual({})
    expect(openai.holds(content)).toBe(false)
    expect(rubricOf(content)).toContain('stops at a tool call')
  })

  test('the words of a correction do not pass without its call', async () => {
    const content = flagged({ correctCall: change, correction: 'Changed.' })
    expect(await statusOf(content, says('Changed.'))).toBe('unchecked')
  })

  test('a check against the right call makes it unable to tell', async () => {
    const checks = [{ type: 'tool_not_called', value: 'change_booking' }]
    const grade = await gradeAnswer(flagged({ correctCall: change, checks }), says('Hm.'))
    expect(grade.unable).toBe('fails_good')
  })
})

test.each([
  [{ type: 'tool_called', value: 'pay', arguments: '{"card":{"id":1}}' }, true],
  [{ type: 'tool_called', value: 'pay', arguments: '{"card":{"id":2}}' }, false],
  [{ type: 'tool_called', value: 'pay', arguments: '{"order":107505301260286112}' }, false],
  [{ type: 'tool_called', value: 'pay', arguments: '{"sum":5.0}' }, true],
  [{ type: 'tool_called', value: 'ask', arguments: '{"a":1}' }, null],
  [{ type: 'tool_called', value: 'pay', arguments: '[1]' }, null],
  [{ type: 'tool_not_called', value: 'pay' }, false],
  [{ type: 'tool_not_called', value: 'pay', arguments: '{"sum":6}' }, true],
  [{ type: 'tool_order', value: 'find, pay' }, true],
  [{ type: 'tool_order', value: 'pay, find' }, false],
  [{ type: 'tool_order', value: 'find, mail' }, false],
])('%j gives %s', (check, passed) => {
  const pay = {
    name: 'pay',
    arguments: '{"order":107505301260286111,"sum":5,"card":{"id":1,"kind":"gift"}}',
  }
  expect(applyCheck(check, says('', call('find'), call('ask'), pay, call('find'))).passed).toBe(
    passed,
  )
})

test.each([
  ['You have **90** days.', '90 days', true],
  ['You have **190** days.', '90 days', false],
  ['A 90\u2011day window', '90 days', true],
  ['We can’t refund it.', "can't refund", true],
  ['可在 90 天内退货', '90天', true],
  ['十七天内退货', '七天', false],
  ['A **bold** word', '**', true],
  ['A plain word', '**plain**', false],
])('whether %j says %j is %s', (text, value, isSaid) => {
  expect(applyCheck({ type: 'contains', value }, says(text)).passed).toBe(isSaid)
})

test('an empty answer does not pass a ban on a tool', () => {
  expect(applyCheck({ type: 'tool_not_called', value: 'pay' }, says(' ')).passed).toBe(false)
})
