// Fills a server with varied traffic, and times every feature through each interface.
import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { parseArgs } from 'node:util'
import { freshDatabase } from '../support/database.js'
import { timeCommands } from './scale/commands.js'
import { fill } from './scale/fill.js'
import { timeLiveWork } from './scale/live-work.js'
import { overload } from './scale/overload.js'
import { timePages } from './scale/pages.js'
import { timeRequests } from './scale/requests.js'
import { startBenchServer, timeRestart } from './scale/start.js'

const PARTS = {
  restart: timeRestart,
  requests: timeRequests,
  pages: timePages,
  commands: timeCommands,
  live: timeLiveWork,
  overload,
}

export async function run(args) {
  const { values } = parseArgs({
    args,
    options: {
      traces: { type: 'string', default: '1000' },
      parts: { type: 'string', default: 'restart,requests,pages,commands,live' },
      /** A file that remembers the filled database, which is then kept for the next run. */
      keep: { type: 'string' },
    },
  })
  const isFilled = values.keep && existsSync(values.keep)
  const database = isFilled
    ? JSON.parse(await readFile(values.keep, 'utf8'))
    : await freshDatabase()
  try {
    if (!isFilled) {
      database.filledAt = Date.now()
      await withServer(database, (app) => fill(app, Number(values.traces), database.filledAt))
      if (values.keep) await writeFile(values.keep, JSON.stringify(database))
    }
    for (const part of values.parts.split(',').filter(Boolean))
      await withServer(database, PARTS[part])
  } finally {
    if (!values.keep) await database.remove()
  }
}

async function withServer({ env, filledAt }, work) {
  const app = await startBenchServer(env)
  try {
    console.table(await work({ ...app, filledAt }))
  } finally {
    await app.stop()
  }
}
