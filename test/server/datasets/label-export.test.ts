import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { storeTraces, trace } from '../../support/builders.js'
import { linesOf } from '../../support/exported.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

test('exports settled labels with the text that they judged, and audits it', async () => {
  const [settled, disputed] = await storeTraces(app, trace({ output: '九十天' }), trace())
  const vote = { value: 'down', comment: 'Too long', reasons: ['wrong'] }
  const events = [{ id: 'v', type: 'vote', traceId: settled.id, voter: 'u', revision: 1, ...vote }]
  await app.api('POST', '/api/v1/events', { events })
  const scores = [{ id: 's', traceId: settled.id, name: 'resolved', value: 0 }]
  await app.api('POST', '/api/v1/scores', { scores })
  await app.settle()
  expect((await app.api('GET', '/api/v1/labels/export')).body.code).toBe('nothing_to_export')
  const label = ({ id }, annotator, verdict) =>
    app.api('POST', '/api/v1/labels', { traceId: id, annotator, verdict, note: '=wrong' })
  await label(settled, 'a', 'fail')
  await label(disputed, 'a', 'fail')
  await label(disputed, 'b', 'pass')

  const jsonl = await app.api('GET', '/api/v1/labels/export')
  const csv = await app.api('GET', '/api/v1/labels/export?format=csv')

  expect(linesOf(jsonl.body)).toMatchObject([
    { verdict: 'fail', answer: '九十天', note: '=wrong', origin: { traceId: settled.id } },
  ])
  expect(parse(csv.body, { columns: true })).toMatchObject([{ answer: '九十天', note: "'=wrong" }])
  expect(linesOf(jsonl.body)).toMatchObject([{ vote, scores: [{ name: 'resolved', value: 0 }] }])
  expect(parse(csv.body, { columns: true })).toMatchObject([
    { vote: 'down', voteComment: 'Too long', scores: expect.stringContaining('resolved') },
  ])
  expect((await app.api('GET', '/api/v1/labels/export/preview')).body).toEqual({
    labels: 1,
    leftOut: { waiting: 0, disputed: 1 },
  })
  const audited = () =>
    app.context.db.prisma.auditEntry.count({ where: { action: 'labels.export' } })
  await expect.poll(audited).toBe(2)
})

test('says what each format leaves out', async () => {
  const { formats } = (await app.api('GET', '/api/v1/export-formats')).body
  const dropsOf = (format) => formats.find(({ name }) => name === format).drops

  expect(dropsOf('jsonl')).toEqual([])
  expect(dropsOf('ragas')).toContain('categories')
})
