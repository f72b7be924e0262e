import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { maskingSettings } from '../../../server/contract/masking.js'
import { createMasker } from '../../../server/features/privacy/masking/masker.js'
import { pieceMasker, pieceMemory } from '../../../server/features/privacy/masking/pieces.js'
import {
  findEncoded,
  mayHoldFile,
} from '../../../server/features/traces/attachments/find-encoded.js'
import { png } from '../../support/media.js'

const RULES = [
  {},
  { disabledKinds: ['phone'], allowedValues: ['ana@example.com'] },
  { patterns: [{ name: 'ticket', pattern: 'T-\\d+|\\d{5}' }] },
  { patterns: [{ name: 'greedy', pattern: '[{}\\[].{0,9}' }] },
].map((rules) => maskingSettings.parse(rules))

const FILLER = 'The parcel left on Monday and is late. '.repeat(4)
const word = fc.constantFrom(
  'ana@example.com',
  'bo{at}example{dot}org',
  'cy%40example.com',
  '13812345678',
  '41555501234',
  '4111 1111 1111 1111',
  `ghp_${'a1B2'.repeat(9)}`,
  'Bearer ',
  'T-42',
  '[email:0a1b2c]',
  'phone',
  'order',
  ' is my phone',
  '"',
  '\\',
  '\\"',
  '\\u0022',
  '},{"',
  '}, {"',
  '{',
  '[',
  ':',
  ',',
  ' ',
  '\n',
  '电话',
  '＠',
  FILLER,
)
const words = fc.array(word, { maxLength: 12 }).map((some) => some.join(''))
const fields = fc.record({
  note: fc.constant(FILLER),
  content: words,
  phone: fc.constantFrom(13812345678, 4155550123, 7),
})
const message = fc.oneof(
  fields.map((one) => JSON.stringify(one)),
  fc
    .array(fields, { maxLength: 3 })
    .map((inner) => JSON.stringify({ result: JSON.stringify(inner) })),
  words.map((broken) => `{"${FILLER}${broken}}`),
)

test('masking with a memory equals masking without, for every project and rule', () => {
  const memory = pieceMemory(200_000)
  const pairs = ['one', 'two'].flatMap((key) =>
    RULES.map((rules) =>
      [memory, undefined].map((kept) => createMasker(Buffer.from(key), rules, kept)),
    ),
  )
  const opening = fc.constantFrom('[', '', 'Said: ', '"', '{"list":"[')
  const history = fc.array(message, { minLength: 2, maxLength: 4 })
  fc.assert(
    fc.property(opening, opening, history, (first, second, messages) => {
      const texts = [
        first + messages.slice(0, -1).join(),
        `${first}${messages.join()}]`,
        `${second}${messages.join()}]`,
      ]
      for (const [remembering, plain] of pairs) {
        for (const text of texts) expect(remembering(text)).toBe(plain(text))
      }
    }),
    { seed: 20, numRuns: 60 },
  )
  expect(memory.calculatedSize).toBeLessThanOrEqual(200_000)
})

test('a history that grows is read in proportion to its length', () => {
  const read = vi.fn((_piece, before) => ({ edits: [], after: before }))
  const mask = pieceMasker(read, pieceMemory(1e6), 'scope')
  const history = Array.from({ length: 100 }, (_, at) => ({ role: 'user', content: at + FILLER }))
  for (let calls = 1; calls <= 100; calls++) mask(JSON.stringify(history.slice(0, calls)))
  // Once as the last message, and once with another after it.
  expect(read).toHaveBeenCalledTimes(199)
})

test('the memory holds none of the text', () => {
  const memory = pieceMemory(1e6)
  const said = { content: `ana@example.com ${FILLER}` }
  createMasker(Buffer.from('one'), RULES[0], memory)(JSON.stringify([said, said]))
  expect(JSON.stringify(memory.dump())).toContain('[email:')
  expect(JSON.stringify(memory.dump())).not.toMatch(/example|parcel/)
})

test('the quick look for files misses none', () => {
  const opening = fc.constantFrom(
    'data:image/png;base64,',
    'data:;base64,',
    '"type":"audio/pcm","data": "',
    "'bytes':'",
    ' ',
  )
  const start = fc.constantFrom(
    png(1),
    '/9j/4AAQ',
    '\\/9j\\/4AAQ',
    '_9j_4AAQ',
    'R0lGODlh',
    'SUQzBAAA',
    '//uQ',
    'T2dnUw',
    '',
    'ZkxhQw',
    'GkXfo',
    'JVBERi0',
    'UklGRiQAAABXQVZF',
  )
  const rest = fc.constantFrom('', 'AAAA', 'A'.repeat(64), 'A'.repeat(300))
  fc.assert(
    fc.property(opening, start, rest, (...pieces) => {
      const text = pieces.join('')
      fc.pre([...findEncoded(text)].length > 0)
      expect(mayHoldFile(text)).toBe(true)
    }),
    { seed: 20, numRuns: 300 },
  )
})
