import { expect, test } from 'vitest'
import { importFile } from '../../../server/features/traces/import/file/index.js'
import { useTestServer } from '../../support/use-server.js'
import { workbook } from '../../support/workbook.js'

const app = useTestServer()

const get = async (path) => (await app.api('GET', `/api/v1/${path}`)).body
const trace = (id) => get(`traces/${encodeURIComponent(id)}`)
const votes = async (id) => (await get(`review/${encodeURIComponent(id)}`)).votes
const send = async (batch) => (await app.api('POST', '/api/v1/imports', batch)).body
const said = ({ history }) => history.map(({ content }) => content)
const kinds = ({ signals }) => signals.map(({ kind }) => kind)

async function load(name, content, options = {}) {
  const isBytes = typeof content === 'string' || Buffer.isBuffer(content)
  const file = new File([isBytes ? content : JSON.stringify(content)], name)
  const defaults = { encoding: 'utf-8', timeZone: 'Asia/Shanghai', preview: false, send }
  const result = await importFile(file, { ...defaults, ...options })
  await app.settle()
  return result
}
const preview = (name, content, options = {}) => load(name, content, { preview: true, ...options })

test("a team's own headers are read, and one date settles the order of the others", async () => {
  const file = `ID,User,Assistant,Thumbs down,Submitted at,Feedback
own-1,Any twine?,Yes.,no,03/12/2026 10:00,
own-2,Any rakes?,No.,yes,25/12/2026 09:00,You have them`
  expect(await load('a.csv', file)).toMatchObject({ faults: [], votes: 1 })
  expect(await trace('own-1:1')).toMatchObject({
    question: 'Any twine?',
    occurredAt: '2026-12-03T02:00:00.000Z',
  })
  expect(await votes('own-2:1')).toMatchObject([{ value: 'down', comment: 'You have them' }])
})

test('a preview looks past its rows for the date order, and mixed orders settle nothing', async () => {
  const rows = Array.from({ length: 250 }, (_, index) => `Q${index},A,03/12/2026\n`).join('')
  const late = await preview('a.csv', `question,answer,date\n${rows}Q,A,12/25/2026`)
  expect(late).toMatchObject({ foundDateOrder: 'mdy', faults: [] })
  const mixed = 'question,answer,date\nQ,A,25/12/2026\nR,A,12/25/2026\nS,A,03/12/2026'
  expect((await preview('a.csv', mixed)).faults).toMatchObject([{ line: 4 }])
})

test('any column can be mapped or ignored, and unknown ones are offered for that', async () => {
  const file = 'Report\n\nAsked;Told;Mood;Time\nHi, you;Hello;👎;soon'
  await expect(preview('a.csv', file)).rejects.toMatchObject({
    code: 'columns',
    columns: [{ header: 'Asked' }, { header: 'Told' }, { header: 'Mood' }, { header: 'Time' }],
  })
  const columns = { asked: 'question', Told: 'answer', Mood: 'thumbs', Time: null }
  expect(await preview('a.csv', file, { columns })).toMatchObject({
    faults: [],
    samples: [{ question: 'Hi, you', answer: 'Hello', thumbs: 'down', time: null }],
  })
  await expect(preview('a.csv', file, { columns: { ...columns, Nope: 'user' } })).rejects.toThrow(
    'No column is named Nope',
  )
})

test.each(['maybe', '7'])('the odd vote %s is reported and spoils no row', async (odd) => {
  const file = `id,question,answer,thumbs\no${odd},Q,A,${odd}\nb${odd},R,A,1\nc${odd},S,A,0\nd${odd},T,A,1`
  expect(await load('a.csv', file)).toMatchObject({
    votes: 3,
    faults: [],
    warnings: [{ line: 2, warning: expect.stringContaining(`"${odd}"`) }],
  })
  expect((await trace(`o${odd}:1`)).scores).toMatchObject([{ comment: odd }])
})

test('a rating of only ones is reported as ambiguous, and thumbs are not', async () => {
  const warningsOf = async (header) =>
    (await preview('a.csv', `question,answer,${header}\nQ,A,1\nR,A,1`)).warnings
  expect(await warningsOf('rating')).toMatchObject([
    { line: 2, warning: expect.stringContaining('one star') },
  ])
  expect(await warningsOf('thumbs')).toEqual([])
})

test.each(['a.json', 'a.jsonl'])("Python's NaN in %s is an empty cell", async (name) => {
  const file = '{"question": "Is \\"NaN\\" Infinity?", "answer": "NaN", "thumbs": NaN}'
  expect(await preview(name, file)).toMatchObject({
    faults: [],
    samples: [{ question: 'Is "NaN" Infinity?', answer: 'NaN', thumbs: null }],
  })
})

test('rows of two sheets that share a number are both kept, once', async () => {
  const sheet = (question) => [
    ['question', 'answer'],
    [question, 'A'],
    [question, 'B'],
  ]
  const file = workbook({ May: sheet('In May?'), June: sheet('In June?') })
  expect(await load('a.xlsx', file)).toMatchObject({ added: 4 })
  expect(await load('a.xlsx', file)).toMatchObject({ added: 0, changed: 0, unchanged: 4 })
})

test('a session number that two users share is two conversations, also in a longer export', async () => {
  const file = `session,user,role,content
31,ann,user,My gate code
31,bot,assistant,Noted
31,bob,user,Any hoes?
31,,assistant,Two`
  expect(await load('a.csv', file)).toMatchObject({ added: 2, faults: [] })
  const longer = `${file}\n31,ann,user,Thanks\n31,bot,assistant,Welcome`
  const { samples } = await preview('b.csv', longer)
  expect(samples.map(({ line }) => line)).toEqual([2, 6, 4])
  expect(await load('b.csv', longer)).toMatchObject({ added: 1, unchanged: 2 })
  expect(said(await trace('31:2'))).toEqual(['My gate code', 'Noted'])
  const other = await app.context.db.prisma.trace.findFirst({ where: { question: 'Any hoes?' } })
  expect(await trace(other.id)).toMatchObject({ answer: 'Two', history: [] })
  expect(other.conversationId).toMatch(/^31~/)
})

test('row and session numbers may start again on each sheet, or further down', async () => {
  const header = ['id', 'session', 'question', 'answer', 'thumbs']
  const file = workbook({
    May: [header, [51, 52, 'Again 1', 'A', 'up'], [51, 52, 'Again 2', 'A', 'down']],
    June: [header, [51, 52, 'Again 3', 'A', 'down']],
  })
  expect(await load('a.xlsx', file)).toMatchObject({ added: 3, faults: [] })
  expect(await load('a.xlsx', file)).toMatchObject({ unchanged: 3 })
  const stored = await app.context.db.prisma.trace.findMany({
    where: { question: { startsWith: 'Again' } },
    orderBy: { question: 'asc' },
  })
  expect(stored.map(({ conversationId }) => conversationId)).toEqual(['52', '52', '52/June'])
  const given = await Promise.all(stored.map(({ id }) => votes(id)))
  expect(given).toMatchObject([[{ value: 'up' }], [{ value: 'down' }], [{ value: 'down' }]])
})

test('NULL and N/A are no session, time or comment, but can be an answer', async () => {
  const file = 'id,session,question,answer,time,comment\nn1,N/A,Q,A,NULL,\nn2,N/A,R,None,-,NULL'
  expect(await load('a.csv', file)).toMatchObject({ added: 2, scores: 0, faults: [] })
  expect(await trace('n2:1')).toMatchObject({ answer: 'None', history: [] })
})

test('a stray quote and a column with no header are reported', async () => {
  const file = 'question,answer,,vote\n"Hi,A,,up\nQ,"B",,up\n"""Hi""\nthere",C,note,up'
  expect(await preview('a.csv', file)).toMatchObject({
    faults: [{ line: 2, reason: expect.stringContaining('lines 2 to 3') }],
    leftOut: 2,
    samples: [{ question: '"Hi"\nthere' }],
    columns: expect.arrayContaining([{ header: 'Column 3', readAs: null }]),
  })
})

test.each([
  ['a.csv', 'Date,Time,question,answer\n25/12/2026,2:05 PM,Q,A'],
  ['a.csv', '时间,日期,问题,回答\n14:05,2026年12月25日,Q,A'],
  ['a.csv', 'date,time,question,answer\n2026-12-25,2026-12-25 14:05,Q,A'],
  ['a.csv', 'time,question,answer\nFri Dec 25 2026 07:05:00 GMT+0100 (Central European Time),Q,A'],
  [
    'a.xlsx',
    workbook({
      Chats: [
        ['Date', 'Time', 'question', 'answer'],
        [new Date('2026-12-25'), new Date('1899-12-30T14:05Z'), 'Q', 'A'],
      ],
    }),
  ],
])('a day and its time of day are read together (%#)', async (name, file) => {
  expect((await preview(name, file)).samples).toMatchObject([{ time: '2026-12-25T06:05:00.000Z' }])
})

test('a thumb on a greeting is kept, but not as a vote on the first answer', async () => {
  const file = 'session,role,content,thumbs\nhi,assistant,Welcome,down\nhi,user,Q,\nhi,assistant,A,'
  expect(await load('a.csv', file)).toMatchObject({ votes: 0 })
  expect((await trace('hi:1')).scores).toMatchObject([{ name: 'greeting_thumbs' }])
})

test('messages that pandas saved as a Python list are read', async () => {
  const list = `[{'role': 'user', 'content': ""It's None"", 'name': None}, {'role': 'assistant', 'content': 'A\\nB'}]`
  expect(await preview('a.csv', `id,messages\n1,"${list}"`)).toMatchObject({
    faults: [],
    samples: [{ question: "It's None", answer: 'A\nB' }],
  })
})

test("Dify's messages keep their feedback and documents", async () => {
  const message = { conversation_id: 'api', query: 'Q', answer: 'A', created_at: 1_790_000_000 }
  const found = [{ position: 1, score: 0.5, content: 'Peat.' }]
  const data = [
    { ...message, id: 'dm', feedback: { rating: 'dislike' }, retriever_resources: found },
  ]
  await load('a.json', { has_more: false, data })
  expect((await trace('dm:1')).steps).toMatchObject([{ documents: [{ content: 'Peat.' }] }])
  expect(await votes('dm:1')).toMatchObject([{ value: 'down' }])
})

test('a byte order mark names the encoding', async () => {
  const file = Buffer.from('\uFEFF问题\t回答\r\n你好\t上午好\r\n', 'utf16le')
  expect((await preview('a.txt', file)).samples).toMatchObject([{ answer: '上午好' }])
})

test.each([
  ['json', '["It\'s dry.", "Mist\\nthem."]'],
  ['python', `["It's dry.", 'Mist\\nthem.']`],
  ['numpy', `["It's dry."\n 'Mist\\nthem.']`],
  ['objects', '[{"page_content": "It\'s dry."}, {"text": "Mist\\nthem."}]'],
])('contexts written as %s are retrieved documents', async (id, contexts) => {
  await load('a.csv', `id,question,answer,contexts\n${id},Q,A,"${contexts.replaceAll('"', '""')}"`)
  expect((await trace(`${id}:1`)).steps).toMatchObject([
    { kind: 'retrieval', documents: [{ content: "It's dry." }, { content: 'Mist\nthem.' }] },
  ])
})

test('an outcome is a score, and a tenant on one row keeps its whole chat without text', async () => {
  await app.api('PATCH', '/api/v1/settings/masking', { tenantsWithoutText: ['clinic'] })
  const file = `session,question,answer,Solved,Tenant ID,thumbs,comment
ten,A rash?,Rest.,,clinic,down,It itches
ten,Still?,Yes.,FALSE,,odd itch,`
  await load('a.csv', file)
  const stored = await app.context.db.prisma.trace.findMany({ where: { conversationId: 'ten' } })
  const traces = await Promise.all(stored.map(({ id }) => trace(id)))
  const withheld = { text: 'withheld', question: null, segments: { tenant: 'clinic' } }
  expect(traces).toMatchObject([withheld, withheld])
  expect(traces.flatMap(({ scores }) => scores)).toContainEqual(
    expect.objectContaining({ name: 'resolved', value: 0 }),
  )
  expect(
    JSON.stringify([traces, await Promise.all(stored.map(({ id }) => votes(id)))]),
  ).not.toContain('itch')
})

test("every sheet of a workbook is read or named, with dates in the user's zone", async () => {
  const file = workbook({
    Notes: [['Read me']],
    May: [
      ['Chats'],
      [],
      ['id', 'question', 'answer', 'date'],
      [41, 'Q', 'A', new Date('2026-05-03T10:07Z')],
    ],
    June: [['question', 'answer', 'thumbs'], [], ['R', null, 0], [null, 'B']],
  })
  expect(await preview('a.xlsx', file)).toMatchObject({
    samples: [{ id: '41:1', line: 4, time: '2026-05-03T02:07:00.000Z' }, { thumbs: 'down' }],
    warnings: [{ warning: expect.stringContaining('"Notes"') }],
    faults: [{ line: 4, sheet: 'June', reason: 'has no question' }],
  })
  await expect(preview('a.xlsx', 'question,answer')).rejects.toThrow('cannot be opened')
})

test("Langfuse's times with no zone are UTC", async () => {
  const file = 'id,timestamp,bookmarked,input,output\nlf,2026-01-31 10:05:00.000,false,Hi,Hello'
  expect(await preview('a.csv', file)).toMatchObject({
    usedTimeZone: false,
    samples: [{ time: '2026-01-31T10:05:00.000Z' }],
  })
})

test("Dify's rows are turns in time order, and an admin's thumb is no vote", async () => {
  const row = (id, minute, source, rating, comment = '') => ({
    conversation_id: 'dify',
    message_id: id,
    user_query: `Ask ${id}`,
    ai_response: id === 'd1' ? `${'a'.repeat(500)}...` : 'No.',
    feedback_rating: rating,
    feedback_comment: comment,
    feedback_source: source,
    message_date: `2026-12-20 10:0${minute}:00`,
  })
  const rows = [
    row('d2', 2, 'admin', '👍'),
    row('d1', 0, 'user', '👍'),
    row('d2', 2, 'user', '👎', 'Wrong'),
  ]
  expect(await load('a.json', { export_info: {}, feedback_data: rows })).toMatchObject({
    product: 'Dify',
    traces: 2,
    faults: [],
    warnings: [{ warning: 'Dify cut the answer at 500 characters' }],
  })
  expect(await trace('d2:1')).toMatchObject({
    occurredAt: '2026-12-20T10:02:00.000Z',
    history: [{ content: 'Ask d1' }, {}],
    scores: [{ name: 'admin_thumbs', value: 1 }],
  })
  expect(await votes('d2:1')).toMatchObject([{ value: 'down', comment: 'Wrong' }])
})

test("ChatGPT's branches are all kept, each with the history that it had", async () => {
  let time = 1_790_000_000.5
  const node = (parent, role, text, more = {}) => ({
    parent,
    message: { author: { role }, create_time: time++, content: { parts: [text] }, ...more },
  })
  const mapping = {
    root: { parent: null, message: null },
    u1: node('root', 'user', 'A climber?'),
    a1: node('u1', 'assistant', 'Moss.'),
    u2: node('a1', 'user', 'Does moss climb?'),
    a2: node('u2', 'assistant', 'No.'),
    think: node('u1', 'assistant', '', {
      content: { content_type: 'thoughts', thoughts: [{ content: 'Shade?' }] },
    }),
    call: node('think', 'assistant', 'climbers', { recipient: 'web' }),
    result: node('call', 'tool', 'ivy'),
    a3: node('result', 'assistant', 'Ivy. \uE200cite\uE202turn0\uE201'),
    u3: node('a3', 'user', 'How tall?'),
    a4: node('u3', 'assistant', 'Ten metres.', { metadata: { model_slug: 'large' } }),
  }
  const chat = {
    id: 'gpt',
    title: 'Vines',
    mapping,
    current_node: 'a4',
    default_model_slug: 'auto',
  }
  expect(await load('a.json', [chat])).toMatchObject({ traces: 4, faults: [] })
  const [first, second, third] = await Promise.all(['gpt:1', 'gpt:2', 'gpt:3'].map(trace))
  expect([first.answer, kinds(first)]).toEqual(['Moss.', ['regenerate']])
  expect(second).toMatchObject({
    answer: 'Ivy.',
    details: { reasoning: 'Shade?' },
    history: [],
    signals: [],
    steps: [{ name: 'web', input: 'climbers', output: 'ivy' }],
  })
  expect([said(third), third.model]).toEqual([['A climber?', '', 'ivy', 'Ivy.'], 'large'])
  const aside = await trace('gpt/a1:2')
  expect([said(aside), aside.answer]).toEqual([['A climber?', 'Moss.'], 'No.'])
})

test.each(['messages', 'messagesTree'])("LibreChat's %s keep votes and retries", async (key) => {
  const message = (messageId, parentMessageId, second, more) => ({
    messageId,
    parentMessageId,
    createdAt: `2026-06-01T08:00:0${second}.000Z`,
    ...more,
  })
  const feedback = { rating: 'thumbsDown', tag: { key: 'inaccurate' }, text: 'Too deep' }
  const content = [
    { type: 'think', think: 'Bulbs.' },
    { type: 'tool_call', tool_call: { name: 'depth', args: { cm: 1 }, output: '8' } },
    { type: 'text', text: 'Eight cm.' },
  ]
  const question = message('q', '0', 0, { isCreatedByUser: true, text: 'Crocus depth?' })
  const children = [
    message('a', 'q', 1, { text: 'A yard.', feedback }),
    message('b', 'q', 5, { text: '', content }),
  ]
  const messages = key === 'messages' ? [question, ...children] : [{ ...question, children }]
  await load('a.json', { conversationId: key, branches: true, [key]: messages })
  expect(kinds(await trace(`${key}:1`))).toContain('regenerate')
  expect(await votes(`${key}:1`)).toMatchObject([{ comment: 'Too deep', reasons: ['inaccurate'] }])
  expect(await trace(`${key}:2`)).toMatchObject({
    answer: 'Eight cm.',
    details: { reasoning: 'Bulbs.' },
    steps: [{ name: 'depth', input: '{"cm":1}', output: '8' }],
  })
})

test("Open WebUI's chats and evaluations lose their folded blocks and keep their votes", async () => {
  const call =
    'name="frost" arguments="&quot;{\\&quot;day\\&quot;:1}&quot;" result="&quot;none&quot;"'
  const content = `<details type="reasoning"><summary>Hm</summary>\n&gt; Cold.</details>
<details type="tool_calls" ${call}></details>\nIn May.`
  const vote = { rating: -1, comment: 'Too late' }
  const messages = {
    q: { role: 'user', content: 'Sow when?', timestamp: 1_790_000_000 },
    a: { parentId: 'q', role: 'assistant', content, annotation: vote },
  }
  const saved = { id: 'owu', title: 'Peas', chat: { history: { currentId: 'a', messages } } }
  // Python writes the rating as a float.
  await load('chats.json', JSON.stringify([saved]).replace(':-1,', ':-1.0,'))
  const meta = { chat_id: 'rated', message_id: 'a' }
  await load('feedback.json', [{ id: 'f', data: vote, meta, snapshot: { chat: saved } }])
  for (const id of ['owu:1', 'rated/a:1']) {
    expect(await trace(id)).toMatchObject({
      answer: 'In May.',
      details: { reasoning: 'Cold.' },
      steps: [{ name: 'frost', input: '{"day":1}', output: 'none' }],
    })
    expect(await votes(id)).toMatchObject([{ value: 'down', comment: 'Too late' }])
  }
})

test("LangSmith's runs are one trace of their thread, with its feedback", async () => {
  const run = (id, run_type, second, inputs, outputs, more = {}) => ({
    id,
    trace_id: 'ls',
    parent_run_id: id === 'ls' ? null : 'ls',
    session_id: 'a-project',
    name: id,
    run_type,
    start_time: `2026-12-20T10:00:0${second}.000000`,
    end_time: '2026-12-20T10:00:09.000000',
    inputs,
    outputs,
    extra: { metadata: { thread_id: 'thread', ls_model_name: 'small' } },
    ...more,
  })
  const asked = { type: 'human', content: 'Is yew safe?' }
  const kwargs = (type, content) => ({
    lc: 1,
    type: 'constructor',
    id: [type],
    kwargs: { content },
  })
  const generations = [[{ text: 'Yes.', message: kwargs('AIMessage', 'Yes.') }]]
  const runs = [
    run('find', 'retriever', 1, { query: 'yew' }, { documents: [{ page_content: 'Toxic.' }] }),
    run('facts', 'tool', 2, { name: 'yew' }, null, { error: 'Timeout' }),
    run(
      'chat',
      'llm',
      3,
      { messages: [[kwargs('HumanMessage', 'Is yew safe?')]] },
      { generations },
      { prompt_tokens: 12, completion_tokens: 2 },
    ),
    run(
      'ls',
      'chain',
      0,
      { messages: [asked] },
      { messages: [asked, { type: 'ai', content: 'Yes.' }] },
      { feedback_stats: { user_score: { n: 1, avg: 0, comments: ['It is not'] } } },
    ),
  ]
  await load('runs.jsonl', runs.map((one) => JSON.stringify(one)).join('\n'))
  expect(await trace('ls')).toMatchObject({
    conversationId: 'thread',
    occurredAt: '2026-12-20T10:00:00.000Z',
    question: 'Is yew safe?',
    answer: 'Yes.',
    model: 'small',
    tokens: { input: 12, output: 2 },
    scores: [{ name: 'user_score', value: 0, comment: 'It is not' }],
    steps: [
      { kind: 'other' },
      { kind: 'retrieval', input: 'yew', documents: [{ content: 'Toxic.' }] },
      { kind: 'tool', name: 'facts', error: 'Timeout' },
      { kind: 'model' },
    ],
  })
})
