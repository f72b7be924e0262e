import { expect, test } from 'vitest'
import { caseContent } from '../../../server/contract/cases.js'
import { proposeChecks } from '../../../server/features/datasets/checks/propose-checks.js'

const content = (fields) => caseContent.parse({ input: [], ...fields })
const phrases = (fields) =>
  proposeChecks(content(fields)).map(
    ({ type, value }) => `${type === 'contains' ? '+' : '-'}${value}`,
  )

const FILLER = 'Please keep the receipt and the box, and tell us what was wrong with it. '.repeat(4)

test.each([
  [
    'You have 90 days to return it.',
    'Returns are accepted within 30 days.',
    ['+30 days', '-90 days'],
  ],
  ['您可以在90天内退货。', '退货期限是30天。', ['+30天', '-90天']],
  ['支持十五天无理由退货', '支持七天无理由退货', ['+七天', '-十五天']],
  ['Shipping is $5.99.', 'It costs $7.50 to ship.', ['+$7.50', '-$5.99']],
  ['It takes 5 days.', 'It takes 15 days.', ['+15 days', '-5 days']],
  ['The capital is Sydney.', 'No. The capital is Canberra.', ['+Canberra', '-Sydney']],
  [`${FILLER}You have 90 days.`, `${FILLER}You have 30 days.`, ['+30 days', '-90 days']],
])('correcting "%s" to "%s" proposes %j', (answer, correction, expected) => {
  expect(phrases({ answer, correction })).toEqual(expected)
})

test.each([
  ['a rewording', 'You will get store credit for it.', 'You will get a refund for it.'],
  ['a fact that is only dropped', 'Here is a $30 voucher.', 'I cannot offer a voucher.'],
  ['a fact that is only added', 'It will come soon.', 'It will come in 2 days.'],
  ['facts of two kinds', 'It weighs 13 kg.', 'It costs $40.'],
  ['two swaps', 'It is $5 and takes 9 days.', 'It is $7 and takes 2 days.'],
  ['two names in a rewrite', 'I do not know about Tulips.', 'Ask our friends at Greenleaf.'],
  ['a long rewrite', `${FILLER}We answer in 2 days.`, `Refunds take 14 days. ${FILLER}`],
  ['a masked value', 'Write to [email:0a1b2c].', 'Write to [email:9f8e7d].'],
])('%s proposes nothing', (_, answer, correction) => {
  expect(phrases({ answer, correction })).toEqual([])
})

test('a pass and a highlight propose nothing', () => {
  const answer = 'It ships in 2 days and has a lifetime warranty.'
  expect(phrases({ answer, highlights: ['lifetime warranty.'] })).toEqual([])
  expect(phrases({ answer, verdict: 'pass' })).toEqual([])
})

test('a fact from the question is not held against an answer', () => {
  const input = [{ role: 'user', content: 'Can I return it within 90 days?' }]
  const fields = { input, answer: 'Yes, within 90 days.', correction: 'No, only within 30 days.' }
  expect(phrases(fields)).toEqual(['+30 days'])
})
