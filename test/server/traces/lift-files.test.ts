import { expect, test } from 'vitest'
import { liftFiles } from '../../../server/features/traces/attachments/lift.js'
import { readPart } from '../../../server/features/traces/messages/parts.js'
import { dataUri, png, SAMPLES } from '../../support/media.js'

const lift = (text, attachments = new Map()) => liftFiles(text, attachments)
const bytes = Buffer.concat([Buffer.from([0xff, 0xd8, 0xff, 0xe0]), Buffer.alloc(900, 'û?>ÿ')])
const photo = bytes.toString('base64')
const reference = lift(photo)
const textOf = (block) => lift((readPart(block) as { text: string }).text)

test.each([
  { type: 'image_url', image_url: { url: dataUri(photo, 'image/jpeg'), detail: 'low' } },
  { type: 'input_image', image_url: dataUri(photo) },
  { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: photo } },
  { inline_data: { mime_type: 'image/jpeg', data: bytes.toString('base64url') }, text: null },
  { image: { format: 'jpeg', source: { bytes: photo } } },
  { type: 'file', mediaType: 'image/jpeg', data: photo },
  { type: 'image', image: photo },
  { type: 'blob', modality: 'image', content: photo },
])('block %# gives one reference, whether it is read before or after lifting', (block) => {
  expect(reference).toMatch(/^\[image:[a-p]{24}\]$/)
  expect(textOf(block)).toBe(reference)
  expect(textOf(JSON.parse(lift(JSON.stringify(block))))).toBe(reference)
})

test.each([
  photo.replaceAll('/', '\\/'),
  photo.replaceAll('+', '\\u002B').replaceAll('=', '\\u003d'),
  photo.replace(/.{76}/g, '$&\\n'),
  dataUri(photo, 'image/jpeg').replaceAll('/', '\\/'),
])('escaped or wrapped base64 %# is the same file', (written) => {
  const attachments = new Map()
  expect(lift(`{"shot":"${written}"}`, attachments)).toBe(`{"shot":"${reference}"}`)
  expect([...attachments.values()][0].bytes).toEqual(bytes)
})

test('bare samples become a recording', () => {
  const block = { inlineData: { mimeType: 'audio/L16;rate=16000', data: SAMPLES } }
  const attachments = new Map()
  expect(lift(JSON.stringify(block), attachments)).toContain(textOf(block))
  const [file] = attachments.values()
  expect([file.type, file.bytes.readUInt32LE(24)]).toEqual(['audio/wav', 16_000])
})

test('what is not kept says why', () => {
  const encoded = (text) => Buffer.from(text).toString('base64')
  expect(lift(dataUri(png(1).slice(0, 40) + 'A'.repeat(14_000_000)))).toBe('[image:too-large]')
  expect(lift(dataUri(encoded('<svg/>'), 'image/svg+xml'))).toBe('[image:unsupported]')
  expect(lift(dataUri(encoded('<html>'), 'image/png'))).toBe('[image:unsupported]')
  expect(lift(encoded('%PDF-1.7'.repeat(90)))).toBe('[file:unsupported]')
  expect(liftFiles(photo)).toBe('[image:not-kept]')
  expect(textOf({ type: 'image_url', image_url: { url: 'https://example.com/a.png' } })).toBe(
    '[image: https://example.com/a.png]',
  )
})

test.each([
  'Write data:text/plain;base64,SGVsbG8= or data:image/png;base64,... in the address',
  'A PNG starts with iVBORw0KGgoAAAANSUhEUg',
  'https://Office.example/uploads/SUQzAAAAAAAAAAAAAAAAAAAA',
  `{"type":"redacted_thinking","data":"${'Eq1b'.repeat(200)}"}`,
])('ordinary text %# stays', (text) => expect(lift(text)).toBe(text))
