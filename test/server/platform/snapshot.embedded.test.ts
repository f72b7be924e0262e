import { expect, test } from 'vitest'
import {
  dropLeftSnapshots,
  STEP_BYTES,
  stepwiseSnapshot,
} from '../../../server/platform/backup/stepwise-snapshot.js'
import { useTestServer } from '../../support/use-server.js'

const app = useTestServer()

test('a snapshot holds one instant, in bounded steps, while its rows change between them', async () => {
  const { pool } = app.context.db
  await pool.query(`
    CREATE TABLE churn (id int PRIMARY KEY, words text, ratio float8, data jsonb, bytes bytea);
    INSERT INTO churn SELECT n, repeat('"é\\,', CASE WHEN n % 400 < 8 THEN 20000 ELSE n % 30 END),
      n / 7.0, CASE WHEN n % 2 = 0 THEN '{"a": null}'::jsonb END, '\\x00ff' FROM generate_series(1, 4000) n;
    DELETE FROM churn WHERE id % 5 = 0`)
  await pool.query('VACUUM churn')
  const text = 'SELECT id::text, words, ratio::text, data::text, bytes::text FROM churn'
  const { rows: before } = await pool.query({ text, rowMode: 'array' })

  const snapshot = await stepwiseSnapshot(pool)
  const pages = []
  for await (const page of snapshot.pagesOf(snapshot.tables.find(({ name }) => name === 'churn'))) {
    const step = pages.push(page)
    // The only connection is free, and new rows take the places of deleted ones.
    await pool.query(`
      UPDATE churn SET ratio = -1 WHERE id % 7 = ${step % 7};
      DELETE FROM churn WHERE id % 31 = ${step};
      INSERT INTO churn SELECT ${step} * 10000 + n FROM generate_series(1, 200) n;
      BEGIN; DELETE FROM churn WHERE id % 50 = 1; ROLLBACK`)
    await pool.query('VACUUM churn')
  }
  await snapshot.close()

  const byId = (rows) => rows.toSorted(([a], [b]) => a - b)
  expect(byId(pages.flat())).toEqual(byId(before))
  expect(pages.length).toBeGreaterThan(10)
  for (const page of pages) expect(page.join().length).toBeLessThan(3 * STEP_BYTES)
}, 60_000)

test('nothing stays of a snapshot that was closed, or that a crash left', async () => {
  const { pool } = app.context.db
  const triggers = async () =>
    (await pool.query(`SELECT FROM pg_trigger WHERE tgname ~ 'snapshot'`)).rowCount
  await stepwiseSnapshot(pool)
  const left = await triggers()
  expect(left).toBeGreaterThan(0)
  await (await stepwiseSnapshot(pool)).close()
  expect(await triggers()).toBe(left)
  await dropLeftSnapshots(pool)
  expect(await triggers()).toBe(0)
})
