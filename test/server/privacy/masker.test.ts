import fc from 'fast-check'
import { expect, test } from 'vitest'
import { maskingSettings } from '../../../server/contract/masking.js'
import { createMasker } from '../../../server/features/privacy/masking/masker.js'

const maskerWith = (settings = {}, key = 'one') =>
  createMasker(Buffer.from(key), maskingSettings.parse(settings))
const mask = maskerWith()
const seeded = { seed: 4, numRuns: 500 }

const token = `ghp_${'a1B2'.repeat(9)}`
const block = `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEow1B'.repeat(8)}\nAb==\n-----END RSA PRIVATE KEY-----`
const SPELLINGS = [
  ['email', 'ana.li+shop@example.com', 'Ana.Li+shop@EXAMPLE.com', 'ana.li+shop＠example.com'],
  ['email', '张三@qq.com', '张三＠QQ.com'],
  ['email', 'иван@пример.рф'],
  ['email', '用户@例子.中国'],
  [
    'email',
    'bo@example.org',
    'bo[at]example[dot]org',
    'bo (at) example.org',
    'bo at example dot org',
  ],
  [
    'phone',
    '13812345678',
    '138 1234 5678',
    '+86 138-1234-5678',
    '１３８１２３４５６７８',
    '008613812345678',
  ],
  [
    'phone',
    '(415) 555-0132',
    '415.555.0132',
    '+1 415 555 0132',
    '1-415-555-0132',
    '+14155550132',
    '415-5550132',
  ],
  ['phone', '010-62345678', '(010) 6234 5678', '+86 10 6234 5678'],
  [
    'phone',
    '+44 20 7946 0958',
    '+44 (0)20 7946 0958',
    '+442079460958',
    '0044 20 7946 0958',
    '00442079460958',
    '011 44 20 7946 0958',
  ],
  ['card', '4111111111111111', '4111 1111 1111 1111', '4111-1111-1111-1111'],
  ['card', '378282246310005', '3782 822463 10005'],
  ['resident-id', '11010519491231002X', '110105 19491231 002x'],
  ['key', token],
  ['key', block, block.replaceAll('\n', '\r\n')],
]
const anyValue = fc.constantFrom(...SPELLINGS.flatMap(([, ...spellings]) => spellings))
const edge = fc.constantFrom('', ' ', '\n', '\t', '"', '请联系', '，', '😀', '\\ ', ', ')
const asciiOnly = (json) =>
  json.replace(/[^ -~]|@/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

test.each(SPELLINGS)('gives one %s placeholder to every spelling of %s', (kind, ...spellings) => {
  expect([...new Set(spellings.map(mask))]).toEqual([
    expect.stringMatching(new RegExp(`^\\[${kind}:[0-9a-f]{6}\\]$`)),
  ])
})

test('gives other values and other projects other placeholders', () => {
  expect(mask('13812345678')).not.toBe(mask('15812345678'))
  expect(mask('13812345678')).not.toBe(maskerWith({}, 'two')('13812345678'))
})

test.each([
  'Order 13812345678, 订单号：13812345678, order 112-4829103-5550132',
  '2024-05-15 15:00:00 +0800, 1715785200, 1715785200123, call me on 2024-05-15',
  '$1,299.00, ¥13812345678, 0.13812345678, +37.7749295, v10.200.3000, 192.168.100.1000',
  '13812345-6789-4111-8111-411111111111 4bf92f3577b34da6a3ce13812345678f',
  '107505301260286111 4111111111111112 110105194912310021',
  'git@github.com:a/b.git lit@3.3.1 icon@2x.png x@self.weight @customElement',
  'Bearer YOUR_ACCESS_TOKEN_HERE, task-0123456789abcdefghijklmn',
  'orders 13512345678 and 13612345678, 订单13512345678、13612345678和13712345678',
  '{"order_ids": ["13512345678", "13612345678"]} 13512345678 is my order number',
  'tool call 4155550132, "call_id": "4155550132", "text": "4155550132", call 1715785200',
  'ref 0151 23456789, account 07700900123, 000012345678, 0012345678, 01-02-2024 10, 05 2024',
  'ISBN 0-306-40615-2, 02134-1234, 12 345 678.90, commande 06 12 34 56 78',
  'look at example.com, the dot product at x dot y, 谢谢@张三.好的',
])('leaves alone %s', (text) => expect(mask(text)).toBe(text))

test.each([
  'call <4155550132>',
  'Call <4155550132> or <4155550133> after six',
  'ring me on <07700 900123>',
  '<07700900123>, <020 7946 0958>, <0151 23456789>, <090-1234-5678>, <0412 345 678>',
  '<06 12 34 56 78> ou <06.12.34.56.78>, appelez-moi au <0612345678>',
  '<(11) 91234-5678>, <98765 43210>, <8 (912) 345-67-89>',
  'mi teléfono es <612 345 678>, Handynummer: <015123456789>, 電話番号は<09012345678>',
  '打<02165551234>找我，或拨打<075526551234>',
  'I placed an order: <415-555-0132> is my number',
  'about my order <(415) 555-0132>',
  'order 12345678, <13812345678>',
  '订单<13812345678>是我的手机',
  '我的邮箱是<张三@qq.com>，或<ana@qq.com>或者<bo.li@qq.com>',
])('masks the marked parts of %s', (marked) => {
  const masked = mask(marked.replace(/[<>]/g, ''))
  expect(masked.replace(/\[(?:phone|email):\w{6}\]/g, '<>')).toBe(marked.replace(/<.*?>/g, '<>'))
})

test('masks neighbours one by one, and bearer tokens without the word', () => {
  expect(mask('13812345678 15812345678')).toBe(`${mask('13812345678')} ${mask('15812345678')}`)
  expect(mask('+44 20 7946 0958 2024')).toBe(`${mask('+442079460958')} 2024`)
  expect(mask('Bearer 9f8e7d6c5b4a39281706')).toMatch(/^Bearer \[key:\w{6}\]$/)
})

test('finds a value at any depth of JSON, however it is escaped, and changes nothing else', () => {
  const layers = fc.array(fc.boolean(), { maxLength: 3 })
  const property = fc.property(edge, anyValue, edge, layers, (before, value, after, escapes) => {
    const wrap = (text, escaped) => (escaped ? asciiOnly : String)(JSON.stringify({ text }))
    const masked = mask(escapes.reduce(wrap, before + value + after))
    expect(escapes.reduce((json) => JSON.parse(json).text, masked)).toBe(
      before + mask(value) + after,
    )
  })
  fc.assert(property, seeded)
})

test('turns a bare number into a string, inside JSON in JSON too', () => {
  const inner = {
    path: 'C:\\',
    phone: 4155550132,
    list: [13812345678, -13812345678],
    count: 4155550132,
  }
  const expected = {
    ...inner,
    phone: mask('+14155550132'),
    list: [mask('13812345678'), -13812345678],
  }
  expect(JSON.parse(mask(JSON.stringify(inner)))).toEqual(expected)
  const nested = mask(JSON.stringify({ result: JSON.stringify(inner) }))
  expect(JSON.parse(JSON.parse(nested).result)).toEqual(expected)
})

test('keeps JSON valid and changes nothing the second time, with greedy patterns too', () => {
  const greedy = maskerWith({ patterns: [{ name: 'own', pattern: 'a\\S+|\\d{3}' }] })
  const text = fc
    .array(fc.oneof(anyValue, edge, fc.string()), { maxLength: 6 })
    .map((all) => all.join(''))
  const leaf = fc.oneof(text, fc.json(), fc.double(), fc.integer({ min: 13e9, max: 19e9 }))
  const property = fc.property(
    fc.dictionary(text, leaf),
    fc.constantFrom(mask, greedy),
    (value, masker) => {
      const masked = masker(JSON.stringify(value))
      expect(() => JSON.parse(masked)).not.toThrow()
      expect(masker(masked)).toBe(masked)
    },
  )
  fc.assert(property, seeded)
})

test('leaves listed values alone in any format, and kinds that are off', () => {
  const own = maskerWith({
    allowedValues: ['4008201234', 'Help@shop.com'],
    disabledKinds: ['card'],
  })
  const kept = '400-820-1234, +86 400 820 1234, help@SHOP.com, 4111111111111111, '
  expect(own(`${kept}400-820-1235`)).toBe(kept + mask('400-820-1235'))
  expect(mask('400-820-1235')).toContain('[phone:')
})
