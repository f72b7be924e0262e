import { expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { proposeChecks } from '../../../server/features/datasets/checks/index.js'
import { isWeak } from '../../../server/features/datasets/formats/run-scripts.js'

const content = (fields) => caseContent.parse({ input: [], ...fields })
const phrases = (fields) =>
  proposeChecks(content(fields)).map(
    ({ type, value }) => `${type === 'contains' ? '+' : '-'}${value}`,
  )

test.each([
  [
    'You have 90 days to return it.',
    'Returns are accepted within 30 days.',
    ['+30 days', '-90 days'],
  ],
  ['您可以在90天内退货。', '退货期限是30天。', ['+30天', '-90天']],
  ['支持十五天无理由退货', '支持七天无理由退货', ['+七天', '-十五天']],
  ['Shipping is $5.99.', 'It costs $7.50 to ship.', ['+$7.50', '-$5.99']],
  ['The capital is Sydney.', 'No, that would be Canberra.', ['+Canberra', '-Sydney']],
  [
    'You will get store credit for it.',
    'You will get a refund for it.',
    ['+a refund', '-store credit'],
  ],
  ['这件商品可以退货', '这件商品不可以退货', ['+不可以']],
  ['It takes 5 days.', 'It takes 15 days.', ['+15 days']],
  ['Write to [email:0a1b2c].', 'Write to [email:9f8e7d].', []],
  ['Figure it out yourself.', 'Sorry about that, happy to walk through each step.', []],
])('correcting "%s" to "%s" proposes %j', (answer, correction, expected) => {
  expect(phrases({ answer, correction })).toEqual(expected)
})

test('highlights choose what must not be said, or on a pass what must', () => {
  const answer = 'It ships in 2 days and has a lifetime warranty.'
  expect(phrases({ answer, highlights: ['lifetime warranty.'] })).toEqual(['-lifetime warranty'])
  expect(phrases({ answer, highlights: ['ships in 2 days'], verdict: 'pass' })).toEqual(['+2 days'])
})

test('a fact from the question is not held against an answer', () => {
  const input = [{ role: 'user', content: 'Where is order 4471?' }]
  const fields = {
    input,
    answer: 'Order 4471 comes in 9 days.',
    correction: 'Expect it in 2 days.',
  }
  expect(phrases(fields)).toEqual(['+2 days', '-9 days'])
})

test('a drafted rubric leaves a case weak until it is accepted', () => {
  const fields = {
    note: 'Blames the user',
    categories: [{ name: 'Rude', definition: 'Curt or mocking' }],
  }
  const checks = proposeChecks(content(fields))
  expect(checks).toEqual([
    { type: 'rubric', value: expect.stringMatching(/Blames the user\n.*Curt or mocking/) },
  ])
  expect(isWeak(content(fields))).toBe(true)
  expect(isWeak(content({ ...fields, checks }))).toBe(false)
  expect(proposeChecks(content({ ...fields, checks }))).toEqual([])
})
