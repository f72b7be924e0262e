import { expect, test } from 'vitest'
import { holdOffWriters } from '../../../server/features/privacy/erasure/erase-keys.js'
import { sweep } from '../../../server/features/privacy/index.js'
import { deleteTraceRows } from '../../../server/features/privacy/trace-tables.js'
import { inBatchTransaction } from '../../../server/platform/database/transaction.js'
import { holdOffJobs } from '../../../server/platform/jobs/run-batch.js'
import { useTestServer } from '../../support/use-server.js'
import { chat, newTraceId, post, span, spansBody } from '../otlp/requests.js'

const app = useTestServer()

async function untilOneWaitsForALock() {
  async function countWaiting() {
    const { rows } = await app.context.db.pool.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
    )
    return rows.length
  }
  await expect.poll(countWaiting, { timeout: 20_000 }).toBeGreaterThan(0)
}

test('spans that arrive during an erasure wait for it, and do not deadlock', async () => {
  let sending: Promise<Response>
  await inBatchTransaction(app.context.db.pool, async (sql) => {
    await holdOffWriters(sql)
    sending = post(app, spansBody(span(newTraceId(), chat('Hi'))))
    await untilOneWaitsForALock()
    await deleteTraceRows(sql, [crypto.randomUUID()])
  })
  expect((await sending).status).toBe(200)
})

test('retention waits for traces that are being built from their spans', async () => {
  const { pool } = app.context.db
  await app.settle()
  let sweeping: Promise<boolean>
  await inBatchTransaction(pool, async (building) => {
    await holdOffJobs(building, 'normalize')
    sweeping = inBatchTransaction(pool, (sql) => sweep(app.context, sql))
    await untilOneWaitsForALock()
  })
  expect(await sweeping).toBe(false)
})
