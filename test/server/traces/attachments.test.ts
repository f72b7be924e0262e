import { expect, test } from 'vitest'
import { assistant, storeTraces, trace, user } from '../../support/builders.js'
import { dataUri, idIn, png, SAMPLES } from '../../support/media.js'
import { useTestServer } from '../../support/use-server.js'
import { chat, newTraceId, post, span, spansBody } from '../otlp/requests.js'
import { tablesHolding } from '../privacy/stored-text.js'

const app = useTestServer()
const read = async (id) => (await app.api('GET', `/api/v1/traces/${id}`)).body
const configure = (change) => app.api('PATCH', '/api/v1/settings/masking', change)
const count = () => app.context.db.prisma.attachment.count()
const download = (id, headers = {}) =>
  fetch(`${app.url}/api/v1/attachments/${id}`, {
    headers: { authorization: `Bearer ${app.secretKey}`, ...headers },
  })
const asking = (image) => [
  { type: 'text', text: 'What is this?' },
  { type: 'image_url', image_url: { url: dataUri(image) } },
]

async function sendSpan(image, attributes = {}, id = newTraceId()) {
  const messages = { 'gen_ai.input.messages': JSON.stringify([user(asking(image))]) }
  await post(app, spansBody(span(id, { ...chat('Hello'), ...messages, ...attributes })))
  await app.settle()
  return id
}

test('every route gives the same reference, and the bytes are stored once', async () => {
  const image = png(10)
  const first = user(asking(image))
  const [one, two] = await storeTraces(
    app,
    trace({ input: [first] }),
    trace({ input: [first, assistant('A tile.'), user('Sure?')] }),
  )
  const conversations = [{ id: 'tiles', messages: [first, assistant('A tile.')] }]
  await app.api('POST', '/api/v1/conversations', { conversations })
  const { question } = await read(one.id)
  expect(question).toMatch(/^What is this\?\n\[image:[a-p]{24}\]$/)
  expect((await read(two.id)).history[0].content).toBe(question)
  expect((await read('tiles:1')).question).toBe(question)
  expect((await read(await sendSpan(image))).question).toBe(question)
  expect(await count()).toBe(1)
  expect(await tablesHolding(app, image.slice(0, 20))).toEqual([])

  const reply = await download(idIn(question))
  expect(reply.headers.get('content-type')).toBe('image/png')
  expect(Buffer.from(await reply.arrayBuffer()).toString('base64')).toBe(image)
  const part = await download(idIn(question), { range: 'bytes=1-3' })
  expect([part.status, await part.text()]).toEqual([206, 'PNG'])
  expect((await fetch(reply.url)).status).toBe(401)
})

test('an image or a spoken answer beside the content is kept', async () => {
  const audio = { id: 'a1', format: 'pcm16', data: SAMPLES, transcript: 'A tile.' }
  const messages = [
    { ...user('And this?'), images: [png(11)] },
    { ...assistant(null), audio },
  ]
  await app.api('POST', '/api/v1/conversations', { conversations: [{ id: 'voice', messages }] })
  const { question, answer } = await read('voice:1')
  expect(answer).toMatch(/^\[audio:\w+\]\nA tile\.$/)
  expect((await download(idIn(question))).status).toBe(200)
})

test('an import keeps its files, and its preview shows no base64', async () => {
  const cells = {
    id: 'sheet-1',
    messages: JSON.stringify([user(asking(png(12))), assistant('A tile.')]),
  }
  const groups = [{ layout: 'conversations', rows: [{ line: 1, cells }] }]
  const preview = await app.api('POST', '/api/v1/imports', { groups, preview: true })
  const [{ id, question }] = preview.body.samples
  expect((await download(idIn(question))).status).toBe(404)
  await app.api('POST', '/api/v1/imports', { groups })
  expect((await read(id)).question).toBe(question)
  expect((await download(idIn(question))).status).toBe(200)
})

test('a file goes with the last user who sent it, and does not come back', async () => {
  const sent = ['ann', 'bo'].map((userId) => trace({ userId, input: dataUri(png(20)) }))
  await storeTraces(app, ...sent)
  const id = idIn((await read(sent[0].id)).question)
  await app.api('POST', '/api/v1/erasures', { userId: 'ann', confirm: true })
  expect((await download(id)).status).toBe(200)
  await app.api('POST', '/api/v1/erasures', { userId: 'bo', confirm: true })
  await storeTraces(app, ...sent)
  await sendSpan(png(20), { 'user.id': 'bo' })
  expect((await download(id)).status).toBe(404)
})

test('none is kept for a tenant without text, even one named late, or when switched off', async () => {
  const before = await count()
  await configure({ tenantsWithoutText: ['clinic'] })
  await storeTraces(app, trace({ input: dataUri(png(30)), segments: { tenant: 'clinic' } }))
  const late = await sendSpan(png(31))
  expect(await count()).toBe(before + 1)
  await sendSpan(png(32), { tenant: 'clinic' }, late)

  await configure({ keepAttachments: false })
  expect((await read(await sendSpan(png(33)))).question).toBe('What is this?\n[image:not-kept]')
  await configure({ keepAttachments: true })
  expect(await count()).toBe(before)
})

test('files expire with their text, unless a label spares it', async () => {
  const [labelled] = await storeTraces(
    app,
    trace({ input: dataUri(png(40)) }),
    trace({ input: dataUri(png(41)) }),
  )
  const ids = [
    idIn((await read(labelled.id)).question),
    idIn((await read(await sendSpan(png(41)))).question),
  ]
  await app.api('POST', '/api/v1/labels', { traceId: labelled.id, annotator: 'a', verdict: 'fail' })
  await app.settle()
  app.clock.advance(31 * 86_400_000)
  await app.settle()
  expect([(await download(ids[0])).status, (await download(ids[1])).status]).toEqual([200, 404])
})
