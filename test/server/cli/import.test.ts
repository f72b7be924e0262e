import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { importFile } from '../../../server/features/traces/import/file/index.js'
import { tellback } from '../../support/server-process.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()
const GBK_FILE = Buffer.from('cecacce22cbbd8b4f00ac4e3bac32cc4fabac30a', 'hex')

const send = async (batch) => (await app.api('POST', '/api/v1/imports', batch)).body
const trace = async (id) => (await app.api('GET', `/api/v1/traces/${encodeURIComponent(id)}`)).body
const traceCount = () => app.context.db.prisma.trace.count()
const jsonLines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n')

function load(name, content, options = {}) {
  const defaults = { encoding: 'utf-8', timeZone: 'UTC', preview: false, send }
  return importFile(new File([content], name), { ...defaults, ...options })
}
const preview = (name, content, options = {}) => load(name, content, { preview: true, ...options })

function command(content, ...flags): Promise<{ code; output }> {
  const folder = mkdtempSync(join(tmpdir(), 'tellback-import-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  writeFileSync(join(folder, 'rows.csv'), content)
  const args = [...tellback, 'import', join(folder, 'rows.csv'), ...flags]
  const env = { ...process.env, TELLBACK_URL: app.url, TELLBACK_SECRET_KEY: app.secretKey }
  return new Promise((resolve) => {
    execFile(process.execPath, args, { env }, (error, out, err) =>
      resolve({ code: error?.code ?? 0, output: out + err }),
    )
  })
}

const ROW = '{"id":"a","question":"Hi, you","answer":"One\\nTwo","time":1769853900,"thumbs":false}'

test.each([
  ['a.csv', 'id,question,answer,time,thumbs\na,"Hi, you","One\nTwo",2026-01-31T10:05:00Z,down'],
  [
    'a.csv',
    '\uFEFFID;Question;Answer;Time;Vote\r\n\r\n;;\r\na;Hi, you;"One\r\nTwo";31.01.2026 10:05;0',
  ],
  [
    'a.tsv',
    '一月报表\n\n编号\t问题\t回答\t时间\t评价\na\tHi, you\t"One\nTwo"\t2026年1月31日 10:05\t差评\n',
  ],
  ['a.csv', 'id,prompt,reply,date,helpful\na,"Hi, you","One\nTwo","Jan 31, 2026 6:05 PM +0800",👎🏽'],
  ['a.jsonl', `\uFEFF\r\n${ROW}\r\n`],
  ['a.json', `[\n${ROW}\n]`],
  ['a.json', `{"page": {"sizes": [1]}, "data": [${ROW}], "next": null}`],
])('%s saved as %j reads like a clean file', async (name, content) => {
  expect(await preview(name, content)).toMatchObject({
    faults: [],
    samples: [
      {
        id: 'a:1',
        question: 'Hi, you',
        answer: 'One\nTwo',
        time: '2026-01-31T10:05:00.000Z',
        thumbs: 'down',
      },
    ],
  })
})

test('an ambiguous date needs an order, and a time with no zone is reported', async () => {
  const file = 'question,answer,time\nQ,A,01/02/2026 09:00'
  expect((await preview('a.csv', file)).faults).toEqual([
    { line: 2, reason: expect.stringContaining('day or month first') },
  ])
  expect(
    await preview('a.csv', file, { dateOrder: 'dmy', timeZone: 'Asia/Shanghai' }),
  ).toMatchObject({
    usedTimeZone: true,
    samples: [{ time: '2026-02-01T01:00:00.000Z' }],
  })
})

test('one star out of five is a score, not a thumbs-up', async () => {
  const result = await load('a.csv', 'id,question,answer,rating\nstar,Q,A,1\nstars,Q,A,5')
  expect(result).toMatchObject({ votes: 0, scores: 2 })
  expect((await trace('star:1')).scores).toMatchObject([{ name: 'rating', value: 1 }])
})

test('interleaved message rows become conversations, with their votes and asked-for segments', async () => {
  const file = `session_id,role,content,thumbs,comment,channel,agent
m1,customer,Where is it?,,,web,x
m2,user,Hello,,,app,x
m1,bot,Shipped,no,Wrong order,web,x
m1,customer,When?,,,web,x`
  expect(await load('a.csv', file, { columns: { Channel: 'segment' } })).toMatchObject({
    traces: 3,
    votes: 1,
  })
  const second = await trace('m1:2')
  expect(second).toMatchObject({ source: 'import', history: [{}, { content: 'Shipped' }] })
  expect(second.segments).toEqual({ channel: 'web' })
  const { votes } = (await app.api('GET', '/api/v1/review/m1:1')).body
  expect(votes).toMatchObject([{ value: 'down', comment: 'Wrong order' }])
})

test('importing twice adds nothing, and a repeated question is still its own turn', async () => {
  const file = 'conversation,question,answer\nc,Again,No\nc,Again,No\n,Alone,Yes'
  const before = await traceCount()
  await load('a.csv', file)
  await load('a.csv', file)
  expect(await traceCount()).toBe(before + 3)
})

test('a row never replaces a different one with its id, in one file or two', async () => {
  const first = await load('a.csv', 'id,question,answer\n7,First,A\n7,First,A\n7,Second,B')
  expect(first).toMatchObject({ added: 2, unchanged: 1, faults: [] })
  const id = 'an-id-that-is-no-row-number'
  const { faults } = await preview('a.csv', `id,question,answer\n${id},Q,A\n${id},R,B`)
  expect(faults).toEqual([{ line: 3, reason: expect.stringContaining('on line 2') }])
  const second = await load('b.csv', 'id,question,answer\n7,Third,C')
  expect(second).toMatchObject({ added: 1, faults: [] })
  expect((await trace('7:1')).question).toBe('First')
})

test.each(['jsonl', 'json'])('big integers and NUL survive in %s', async (ending) => {
  const call = '{"function":{"name":"find","arguments":{"order":107505301260286111}}}'
  const messages = `[{"role":"user","content":"a\\u0000b"},{"role":"assistant","tool_calls":[${call}]}]`
  await load(`a.${ending}`, `{"id":"big-${ending}","messages":${messages}}`)
  expect(await trace(`big-${ending}:1`)).toMatchObject({
    question: 'a␀b',
    steps: [{ input: '{"order":107505301260286111}' }],
  })
})

test.each([
  ['a.jsonl', `${ROW}\n{"question":\n`, 2, 'not JSON'],
  [
    'a.jsonl',
    `${ROW}\n{"messages":${'['.repeat(1000)}${']'.repeat(1000)}}`,
    2,
    'nested too deeply',
  ],
  ['a.json', `[${ROW},\n{"question":`, 2, 'ends before'],
  ['a.csv', 'question,answer\n"Two\nlines",A\nQ,Yes, it is', 4, 'has 3 cells'],
  ['a.csv', 'question,answer\nQ,A\n"Open,A\nQ,B', 3, 'unclosed quote'],
])('a broken row of %s is named by its line (%#)', async (name, content, line, cause) => {
  expect(await preview(name, content)).toMatchObject({
    traces: 1,
    faults: [{ line, reason: expect.stringContaining(cause) }],
  })
})

test('nothing is stored from a file that turns garbled late', async () => {
  const rows = Array.from({ length: 5000 }, (_, index) => `Question ${index},Answer\n`)
  const parts = ['question,answer\n', rows.join(''), GBK_FILE]
  const before = await traceCount()
  await expect(load('a.csv', new Blob(parts))).rejects.toThrow(/Line 5002.*encoding/)
  expect(await traceCount()).toBe(before)
})

test("Langfuse's traces and scores keep their ids", async () => {
  await load(
    'traces.csv',
    `"id","timestamp","sessionId","bookmarked","input","output","comments","accuracy"
"lf-1","""2026-01-31T10:05:00.000Z""","s","false","{""messages"":[{""role"":""user"",""content"":""Hi""}]}","{""role"":""assistant"",""content"":""Hello""}","[]","[0.5]"`,
  )
  const score = { id: 's', traceId: 'lf-1', name: 'tone', dataType: 'CATEGORICAL', value: 0 }
  await load('scores.jsonl', jsonLines({ ...score, stringValue: 'curt' }))
  const stored = await trace('lf-1')
  expect(stored).toMatchObject({ source: 'import', question: 'Hi', answer: 'Hello' })
  expect(stored.scores).toMatchObject([
    { name: 'accuracy', value: 0.5 },
    { name: 'tone', value: null, label: 'curt' },
  ])
})

test("Langfuse's observations are gathered into one trace, with each score once", async () => {
  const observation = (id, type, second, fields) => ({
    id,
    traceId: 'lf-2',
    type,
    startTime: `2026-01-31T10:05:0${second}Z`,
    endTime: '2026-01-31T10:05:09Z',
    parentObservationId: 'root',
    ...fields,
    comments: [],
    accuracy: [1],
  })
  const input = '[{"role":"system","content":"Be brief"},{"role":"user","content":"Stock?"}]'
  const file = jsonLines(
    observation('g', 'GENERATION', 2, { input, output: 'Two', providedModelName: 'small' }),
    observation('t', 'TOOL', 1, { name: 'stock', input: '{}', output: '2' }),
    observation('root', 'SPAN', 0, { parentObservationId: null, input: null, output: null }),
  )
  expect(await load('a.jsonl', file)).toMatchObject({ traces: 1, scores: 1, faults: [] })
  expect(await trace('lf-2')).toMatchObject({
    systemPrompt: 'Be brief',
    question: 'Stock?',
    answer: 'Two',
    model: 'small',
    latencyMs: 9000,
    steps: [{ kind: 'other' }, { kind: 'tool', startMs: 1000 }, { kind: 'model' }],
  })
})

test('the command imports the good rows, lists the others and exits 1', async () => {
  const { code, output } = await command('id,question,answer,thumbs\ncli,Q,A,maybe\nodd,,A,yes')
  expect(output).toContain('Line 2: the thumbs value "maybe"')
  expect(output).toContain('Line 3: has no question')
  expect(code).toBe(1)
  expect((await trace('cli:1')).answer).toBe('A')
}, 30_000)

test('the command previews a GBK file and stores nothing', async () => {
  const before = await traceCount()
  const { code, output } = await command(GBK_FILE, '--encoding', 'gbk', '--preview')
  expect(output).toContain('Q: 你好')
  expect(code).toBe(0)
  expect(await traceCount()).toBe(before)
}, 30_000)
