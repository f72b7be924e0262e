import fc from 'fast-check'
import { expect, test } from 'vitest'
import { standingVotes } from '../../../server/features/events/standing-votes.js'
import { readEvents } from '../../../server/features/events/read-events.js'
import { importFile } from '../../../server/features/traces/import/file/index.js'
import { userHashOf } from '../../../server/features/traces/index.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

async function send(batch) {
  const { status, body } = await app.api('POST', '/api/v1/imports', batch)
  expect(status, JSON.stringify(body)).toBe(200)
  return body
}

function load(content, options = {}) {
  const defaults = { encoding: 'utf-8', timeZone: 'UTC', preview: false, send }
  return importFile(new File([content], 'rows.csv'), { ...defaults, ...options })
}

const remove = async ({ importId }) => (await app.api('DELETE', `/api/v1/imports/${importId}`)).body

/** The traces whose question starts so, each with its standing vote. */
async function stored(start) {
  const { prisma, pool } = app.context.db
  const where = { question: { startsWith: start } }
  const traces = await prisma.trace.findMany({ where, orderBy: { arrival: 'asc' } })
  const events = await readEvents(
    pool,
    traces.map(({ key }) => key),
  )
  return traces.map((trace) => {
    const [vote] = standingVotes(events.get(trace.key) ?? [])
    return { ...trace, thumbs: vote?.value ?? '', comment: vote?.comment ?? '' }
  })
}

test('equal rows are all kept, and the same file again adds nothing', async () => {
  const file = `date,question,answer,thumbs,comment
2026-03-01,Equal?,Yes,up,
2026-03-01,Equal?,Yes,down,Too short
2026-03-01,Equal?,Yes,down,Too short`
  expect(await load(file)).toMatchObject({ added: 3, votes: 3 })
  expect(await load(file)).toMatchObject({ added: 0, unchanged: 3, changed: 0 })
  expect(await load(`${file}\n2026-03-01,Equal?,Yes,up,`)).toMatchObject({ added: 1, unchanged: 3 })
  expect((await stored('Equal')).map(({ thumbs }) => thumbs)).toEqual(['up', 'down', 'down', 'up'])
})

test("a reused id and session are another person's, whom an erasure does not reach", async () => {
  const week = (user) => `id,session_id,user,question,answer\n1,7,${user},Reused?,Yes`
  await load(week('ann'))
  await load(week('bob'))
  const [ann, bob] = await stored('Reused')
  expect(ann.id).toBe('1:1')
  expect(bob.conversationKey).not.toBe(ann.conversationKey)

  await app.api('POST', '/api/v1/erasures', { userId: 'ann', confirm: true })
  expect(await load(week('ann'))).toMatchObject({ added: 0, leftOut: 1 })
  expect(await load(week('bob'))).toMatchObject({ unchanged: 1 })
  expect(await load(week('cy'))).toMatchObject({ added: 1 })
  expect(await stored('Reused')).toHaveLength(2)
})

test('sessions that share a number and a greeting stay apart, and one that grew is continued', async () => {
  const chat = (...questions) =>
    [
      'session,role,content',
      ...questions.flatMap((text) => [`8,user,Chat ${text}`, '8,bot,Ok']),
    ].join('\n')
  await load(chat('hi', 'tea'))
  expect(await load(chat('hi', 'jam'))).toMatchObject({ added: 2 })
  expect(await load(chat('hi', 'jam', 'bye'))).toMatchObject({ added: 1, unchanged: 2 })
  const { conversationId } = (await stored('Chat bye'))[0]
  const { body } = await app.api('GET', `/api/v1/traces?conversation=${conversationId}`)
  expect(body.traces.map(({ question }) => question).sort()).toEqual([
    'Chat bye',
    'Chat hi',
    'Chat jam',
  ])
})

test('equal rows of files that are imported at once each keep their own vote', async () => {
  const comments = ['Late', 'Rude', 'Vague', 'Wrong']
  await Promise.all(
    comments.map((one) => load(`question,answer,thumbs,comment\nAt once?,A,down,${one}`)),
  )
  expect((await stored('At once')).map(({ comment }) => comment).toSorted()).toEqual(comments)
})

test('undated turns are listed in order, and keep their place among dated ones', async () => {
  const turns = ['a', 'b', 'c', 'd', 'e', 'f']
  await load(`session,question,answer\n${turns.map((turn) => `plain,${turn},Ok`).join('\n')}`)
  const { body } = await app.api('GET', '/api/v1/traces?conversation=plain')
  expect(body.traces.map(({ question }) => question)).toEqual(turns.toReversed())

  await load('session,question,answer,time\nmixed,Mixed 1,Ok,2026-03-01 10:00\nmixed,Mixed 2,Ok,')
  const [first, second] = await stored('Mixed')
  expect(second.startedAt).toEqual(first.startedAt)
})

test('another date order, zone, encoding or grouping corrects the first import', async () => {
  const file = Buffer.from('question,answer,time,thumbs,comment\nFix é,A,01/02/2026 09:00,no,é')
  await load(file, { dateOrder: 'mdy', encoding: 'windows-1252' })
  const right = { dateOrder: 'dmy', timeZone: 'Asia/Shanghai' }
  expect(await load(file, right)).toMatchObject({ added: 0, changed: 1 })
  expect(await stored('Fix')).toMatchObject([
    { question: 'Fix é', comment: 'é', startedAt: new Date('2026-02-01T01:00Z') },
  ])

  const row = (line, cells) => ({
    line,
    cells: { question: `Group ${line}`, answer: 'A', ...cells },
  })
  const named = { name: 'a.csv', checksum: 'grouped' }
  await send({
    file: named,
    groups: [2, 3].map((line) => ({ layout: 'questions', rows: [row(line)] })),
  })
  const rows = [2, 3].map((line) => row(line, { conversation: 'joined' }))
  await send({ file: named, groups: [{ layout: 'questions', rows }] })
  expect((await stored('Group')).map(({ conversationId }) => conversationId)).toEqual([
    'joined',
    'joined',
  ])
})

test('a column that is ignored the second time takes its score back', async () => {
  const file = 'id,question,answer,rating\nrated,Rated?,A,4'
  await load(file)
  expect(await load(file, { columns: { rating: null } })).toMatchObject({ changed: 1 })
  expect((await app.api('GET', '/api/v1/traces/rated:1')).body.scores).toEqual([])
})

test('a file of scores is counted and removed by its scores', async () => {
  await load('id,question,answer\nscored,Scored?,A')
  const file = 'id,traceId,name,dataType,value\ns1,scored:1,tone,NUMERIC,0.5'
  expect(await load(file)).toMatchObject({ added: 1, scores: 1 })
  const again = await load(file)
  expect(again).toMatchObject({ added: 0, unchanged: 1 })
  expect(await remove(again)).toMatchObject({ traces: 0, scores: 1 })
  expect((await app.api('GET', '/api/v1/traces/scored:1')).body.scores).toEqual([])
})

test('traces from before imports were recorded are recognised, and no removal takes them', async () => {
  const file = 'question,answer,thumbs\nOld?,Yes,up'
  const { importId } = await load(file)
  await app.context.db.prisma.importedRow.deleteMany({ where: { importId } })
  const longer = await load(`${file}\nOld?,Yes,down`)
  expect(longer).toMatchObject({ added: 1, unchanged: 1 })
  expect(await remove(longer)).toMatchObject({ traces: 1, shared: 1 })
  // Such traces are found by this id, so the way it is made must not change.
  expect(await stored('Old')).toMatchObject([{ id: 'ce57dbd33e3f10a6:1', thumbs: 'up' }])
})

test('a removal takes signals, items and rollups along, and spares labelled traces', async () => {
  const rows = ['kept', 'gone'].map((id) => `${id},Undo ${id},No,down,2025-03-01 10:00`)
  const file = `id,question,answer,thumbs,time\n${rows.join('\n')}`
  const [result] = await Promise.all([load(file), load(file)])
  await app.settle()
  const { prisma } = app.context.db
  const where = { traceKey: { in: (await stored('Undo')).map(({ key }) => key) } }
  const derived = () =>
    Promise.all(
      [prisma.signal, prisma.item, prisma.traceFact].map((table) => table.count({ where })),
    )
  expect(await derived()).toEqual([2, 2, 2])
  await app.api('POST', '/api/v1/labels', {
    traceId: 'kept:1',
    verdict: 'fail',
    annotator: 'ann',
    note: 'Curt',
  })

  expect(await remove(result)).toEqual({ traces: 1, scores: 0, labelled: 1, shared: 0 })
  await app.settle()
  expect(await derived()).toEqual([1, 1, 1])
  expect(await remove(result)).toMatchObject({ status: 404 })
  const { imports } = (await app.api('GET', '/api/v1/imports')).body
  expect(imports.map(({ id }) => id)).not.toContain(result.importId)
  expect(await load(file)).toMatchObject({ added: 1, unchanged: 1 })
})

test('any sequence of imports stores each distinct row once, with its own vote', async () => {
  const record = fc.record({
    id: fc.constantFrom('1', '2'),
    user: fc.constantFrom('u1', 'u2'),
    answer: fc.constantFrom('Yes', 'No'),
    thumbs: fc.constantFrom('up', 'down'),
  })
  const files = fc.array(fc.array(record, { minLength: 1, maxLength: 4 }), { maxLength: 4 })
  let run = 0
  const property = fc.asyncProperty(files, fc.boolean(), async (drawn, hasIds) => {
    const question = `Any ${(run += 1)}?`
    const textOf = ({ user, answer, thumbs }) => `${user} ${answer} ${thumbs}`
    const expected = new Map<string, string>()
    for (const records of [...drawn, ...drawn.slice(0, 1)]) {
      // A file uses an id once, and one record's vote is the same in every export.
      const rows = hasIds
        ? [...new Map(records.map((row) => [row.id, row])).values()].map((row) => ({
            ...row,
            thumbs: (row.user === 'u1') === (row.id === '1') ? 'up' : 'down',
          }))
        : records.map((row) => ({ ...row, id: '' }))
      const lines = rows.map(({ id, user, answer, thumbs }) =>
        [id, id, user, question, answer, thumbs].join(),
      )
      const before = expected.size
      for (const [index, line] of lines.entries()) {
        const copy = lines.slice(0, index).filter((other) => other === line).length
        const user = userHashOf(app.context.secrets, app.projectId, rows[index].user)
        expected.set(`${line} ${copy}`, textOf({ ...rows[index], user }))
      }
      const added = expected.size - before
      const result = await load(['id,session,user,question,answer,thumbs', ...lines].join('\n'))
      expect(result).toMatchObject({
        added,
        unchanged: rows.length - added,
        changed: 0,
        leftOut: 0,
      })
    }
    const traces = await stored(question)
    const found = traces.map((trace) => textOf({ ...trace, user: trace.userHash }))
    expect(found.sort()).toEqual([...expected.values()].sort())
    expect(new Set(traces.map(({ conversationKey }) => conversationKey)).size).toBe(traces.length)
  })
  await fc.assert(property, { seed: 19, numRuns: 25 })
}, 60_000)
