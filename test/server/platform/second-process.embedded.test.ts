import { expect, onTestFinished, test } from 'vitest'
import { lockDataDir } from '../../../server/platform/database/embedded/lock.js'
import { freshDatabase } from '../../support/database.js'
import { testedServer, startServerProcess } from '../../support/server-process.js'

test('a second process on a data directory exits with a message and no stack', async () => {
  const fresh = await freshDatabase()
  onTestFinished(() => fresh.remove())
  onTestFinished(await lockDataDir(fresh.env.TELLBACK_DATA_DIR))
  const starting = startServerProcess(testedServer, fresh.env).then((server) => server.stop())
  await expect(starting).rejects.toThrow(/^Exited with 1: Another Tellback process is using .*\n$/)
})
