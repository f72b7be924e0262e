// What runs beside the people. A load calls `meanwhile` once it is ready, with work that is then
// repeated until the time is up, and gives figures of its own.
import { execFile } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { finished } from 'node:stream/promises'
import { setTimeout as pause } from 'node:timers/promises'
import { promisify } from 'node:util'
import { request } from 'undici'
import { rounded } from '../measure.js'
import { learnableVerdict } from './people.js'
import { authorization } from './send.js'
import { startHalfPeak } from './steady.js'

const rest = () => pause(500)

async function ingest({ instance, options, peak, statuses, meanwhile }) {
  const stop = await startHalfPeak(instance, options, peak, statuses)
  await meanwhile(rest).finally(stop)
  return { 'traces/s': rounded(peak / 2) }
}

async function exportLabels({ instance, statuses, meanwhile }) {
  const { rounds, ms } = await meanwhile(async () => {
    const reply = await request(`${instance.url}/api/v1/labels/export`, {
      headers: { authorization },
    })
    statuses.add(reply.statusCode)
    await finished(reply.body.resume())
  })
  return { exports: rounds, 'ms each': rounded(ms / rounds) }
}

async function backup({ instance, meanwhile }) {
  const folder = await mkdtemp(join(tmpdir(), 'tellback-bench-'))
  const args = [instance.main, 'backup', join(folder, 'all.jsonl.gz')]
  const env = { ...process.env, ...instance.env }
  const { rounds, ms } = await meanwhile(() =>
    promisify(execFile)(process.execPath, args, { env }),
  ).finally(() => rm(folder, { recursive: true }))
  return { backups: rounds, 'seconds each': rounded(ms / rounds / 1000) }
}

async function ranking({ instance, meanwhile }) {
  let by = 0
  const { rounds } = await meanwhile(async () => {
    by = 1 - by
    const boosts = [{ segment: 'channel', value: 'web', by: 1 + by }]
    await instance.call('PATCH', '/settings/ranking', { boosts })
    await pause(5000)
  })
  return { changes: rounds }
}

/** Until here every label was a pass, from which nothing can be learned. */
async function refit({ instance, labelled, meanwhile }) {
  for (const trace of labelled) {
    const label = { traceId: trace.id, annotator: 'first', verdict: learnableVerdict(trace) }
    await instance.call('POST', '/labels', label)
  }
  const models = new Set()
  await meanwhile(async () => {
    const { model } = await instance.call('GET', '/queue/ranking')
    if (model?.inUse) models.add(model.fittedAt)
    await rest()
  }, learnableVerdict)
  return { 'models seen in use': models.size || 'NONE' }
}

export const LOADS = {
  nothing: ({ meanwhile }) => meanwhile(rest).then(() => ({})),
  ingest,
  export: exportLabels,
  backup,
  ranking,
  refit,
}
