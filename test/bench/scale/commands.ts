import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { createTellback } from '../../../server/sdk/index.js'
import { rounded, timed } from '../measure.js'
import { freshTraffic } from './live-work.js'

const COUNT = 2000

async function timeSdk(app, traces) {
  const faults = []
  const sdk = createTellback({
    url: app.url,
    secretKey: app.secretKey,
    onError: (error) => faults.push(error),
  })
  const times = {
    [`SDK: send ${COUNT} traces`]: await timed(() => {
      traces.forEach(sdk.trace)
      return sdk.flush({ timeoutMs: 60_000 })
    }),
    [`SDK: assign ${COUNT} users`]: await timed(async () => {
      for (const { userId } of traces) await sdk.assign('tone', userId)
    }),
  }
  if (faults.length > 0) throw faults[0]
  return times
}

/** Whole commands, from the start of their process. The app that is run answers at once. */
export async function timeCommands(app) {
  const cwd = await mkdtemp(join(tmpdir(), 'tellback-bench-'))
  const target = createServer((request, response) =>
    request.resume().on('end', () => response.end('Yes.')),
  )
  await once(target.listen(0, '127.0.0.1'), 'listening')
  const traces = [...freshTraffic(COUNT)].flat().map(({ trace }) => trace)
  const chats = traces.map(({ id, input, output }) => {
    const messages = [input.at(-1), { role: 'assistant', content: output }]
    return JSON.stringify({ id: `chat-${id}`, messages })
  })
  await writeFile(join(cwd, 'chats.jsonl'), chats.join('\n'))
  const url = `http://127.0.0.1:${target.address().port}`
  await writeFile(
    join(cwd, 'tellback.yaml'),
    `cases: main.jsonl\ntarget: { type: http, url: "${url}" }`,
  )

  const commands = {
    'tellback --help': '--help',
    'tellback export': 'export main --format jsonl --output main.jsonl',
    'tellback run --upload': 'run --upload',
    'tellback gate': 'gate --baseline run.json --candidate run.json --margin 0.3',
    'tellback taxonomy export': 'taxonomy export',
    'tellback backup': 'backup all.jsonl.gz',
    [`tellback import, ${COUNT} chats`]: 'import chats.jsonl',
  }
  const env = {
    ...process.env,
    ...app.env,
    TELLBACK_URL: app.url,
    TELLBACK_SECRET_KEY: app.secretKey,
  }
  const times = {}
  try {
    for (const [name, words] of Object.entries(commands)) {
      const args = [resolve('dist/server/main.js'), ...words.split(' ')]
      times[name] = await timed(() => promisify(execFile)(process.execPath, args, { cwd, env }))
    }
    await app.settle()
    Object.assign(times, await timeSdk(app, traces))
    await app.settle()
  } finally {
    target.close()
    await rm(cwd, { recursive: true })
  }
  return Object.fromEntries(Object.entries(times).map(([name, ms]) => [name, { ms: rounded(ms) }]))
}
