import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { readConfig } from '../../../server/platform/config.js'
import { isStorageUnavailable } from '../../../server/platform/database/errors.js'
import { openDatabase } from '../../../server/platform/database/open.js'
import { freshDatabase, silentLog } from '../../support/database.js'

/** Passes bytes on to PostgreSQL or, while hung, swallows them and closes nothing. */
async function relayTo({ hostname, port }: URL) {
  const relay = { isHung: false, port: 0 }
  const server = createServer((near) => {
    const far = connect(Number(port || 5432), hostname)
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on('data', (bytes) => relay.isHung || to.write(bytes))
      from.on('error', () => {}).on('close', () => to.destroy())
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  return Object.assign(relay, { port: server.address().port })
}

test('queries to a hung server fail as unavailable, and work again once it answers', async () => {
  const fresh = await freshDatabase()
  onTestFinished(() => fresh.remove())
  const url = new URL(fresh.env.DATABASE_URL)
  const relay = await relayTo(url)
  url.host = `127.0.0.1:${relay.port}`
  const db = await openDatabase(readConfig({ ...fresh.env, DATABASE_URL: url.href }), silentLog)
  onTestFinished(() => db.close())
  const ask = () => [
    db.pool.query('SELECT 1'),
    db.prisma.project.count(),
    db.prisma.$transaction((tx) => tx.project.count()),
  ]
  const failures = async () =>
    (await Promise.allSettled(ask())).map(({ reason }) => isStorageUnavailable(reason))
  await Promise.all(ask())

  relay.isHung = true
  expect(await failures()).toEqual([true, true, true])
  expect(await failures()).toEqual([true, true, true])
  relay.isHung = false
  await expect.poll(() => db.prisma.project.count(), { timeout: 30_000 }).toBe(0)
}, 60_000)
