import { expect, onTestFinished, test, vi } from 'vitest'
import { KEYS_A_STEP } from '../../../server/features/privacy/erasure/erase-user.js'
import { assistant, storeTraces, trace, unique, user } from '../../support/builders.js'
import { useTestServer } from '../../support/use-server.js'

const MEBIBYTE = 1024 * 1024
const app = useTestServer()
const many = (length, make) => Array.from({ length }, (_, index) => make(index))

test('labelling 500 takes a few transactions, and each label has its revision and judgment', async () => {
  const traces = many(500, () => trace())
  await storeTraces(app, ...traces)
  const { prisma } = app.context.db
  const transactions = vi.spyOn(prisma, '$transaction')
  onTestFinished(() => transactions.mockRestore())
  const traceIds = traces.map(({ id }) => id)
  const words = { traceIds, annotator: 'ann', verdict: 'fail', note: 'Wrong period' }
  const { body } = await app.api('POST', '/api/v1/labels/together', words)
  expect(body).toEqual({ labelled: 500, leftOut: [] })
  expect(transactions.mock.calls.length).toBeLessThan(30)
  const where = { note: words.note }
  expect(await prisma.labelRevision.count({ where })).toBe(500)
  expect(await prisma.judgment.count({ where })).toBe(500)
}, 60_000)

test('an erasure that breaks off between its steps is finished in the background', async () => {
  const traces = many(3 * KEYS_A_STEP, () => trace({ userId: 'leaver' }))
  await storeTraces(app, ...traces)
  const { pool, prisma } = app.context.db
  const left = () => prisma.trace.count({ where: { id: { in: traces.map(({ id }) => id) } } })
  const total = await prisma.trace.count()
  await pool.query(`
    CREATE FUNCTION break_off() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      IF (SELECT count(*) FROM "Trace") < ${total} THEN RAISE 'broken off'; END IF; RETURN NULL;
    END $$;
    CREATE TRIGGER break_off BEFORE DELETE ON "Trace" EXECUTE FUNCTION break_off()`)
  const erasure = { userId: 'leaver', confirm: true }
  expect((await app.api('POST', '/api/v1/erasures', erasure)).status).toBe(500)
  expect(await left()).toBe(2 * KEYS_A_STEP)

  await pool.query('DROP FUNCTION break_off CASCADE')
  app.clock.advance(2 * 60_000)
  await expect.poll(left, { timeout: 20_000 }).toBe(0)
}, 60_000)

const said = (index) => `${index} ${'so on '.repeat(index === 4 ? 250_000 : 40_000)}`
const messages = many(12, (index) => (index % 2 ? assistant : user)(said(index).trim()))

test.each([
  ['its own history', () => [trace({ input: [...messages, user('And now?')] })]],
  [
    'earlier turns',
    (conversationId = unique('c')) => [
      ...many(6, (turn) => {
        const [input, output] = messages.slice(2 * turn).map(({ content }) => content)
        return trace({ conversationId, input, output })
      }),
      trace({ conversationId }),
    ],
  ],
])(
  'a trace gives a bounded part of %s, and its cursor gives the rest',
  async (_kind, make) => {
    const traces = make()
    await storeTraces(app, ...traces)
    const { id } = traces.at(-1)
    const { body } = await app.api('GET', `/api/v1/review/${id}`)
    expect(JSON.stringify(body).length).toBeLessThan(1.1 * MEBIBYTE)
    let { history, historyCursor: cursor } = body.trace
    while (cursor) {
      const { body: page } = await app.api('GET', `/api/v1/traces/${id}/history?cursor=${cursor}`)
      expect(JSON.stringify(page).length).toBeLessThan(2 * MEBIBYTE)
      history = [...page.items, ...history]
      cursor = page.nextCursor
    }
    const outline = ({ role, content }) => [role, content.slice(0, 8), content.length]
    expect(history.map(outline)).toEqual(messages.map(outline))
  },
  60_000,
)
