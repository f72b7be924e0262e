import { setTimeout as pause } from 'node:timers/promises'
import { request } from 'undici'
import { processKeys } from '../../support/server-process.js'

const RETRY_MS = 250
export const authorization = `Bearer ${processKeys.secretKey}`

/** Counts how requests were answered. */
export class Statuses {
  counts = {}

  add(status, count = 1) {
    this.counts[status] = (this.counts[status] ?? 0) + count
  }

  get areAll200() {
    return Object.keys(this.counts).every((status) => status === '200')
  }

  toString() {
    const counts = Object.entries(this.counts)
    return counts.map(([status, count]) => `${status} × ${String(count)}`).join(', ')
  }
}

/** A 200 with a body is a partial success: some spans were refused. */
export async function sendSpans(url, body) {
  const reply = await request(`${url}/v1/traces`, {
    method: 'POST',
    headers: { authorization, 'content-type': 'application/x-protobuf' },
    body,
  })
  const text = await reply.body.text()
  return reply.statusCode === 200 && text ? 'partial' : reply.statusCode
}

/** Sends again while the server is busy, as an exporter does. */
export async function deliverSpans(url, body, statuses) {
  for (;;) {
    const status = await sendSpans(url, body)
    statuses.add(status)
    if (status !== 503 && status !== 429) return
    await pause(RETRY_MS)
  }
}

/** Starts `work` on a timetable until `signal`, so that a slow reply does not lighten the load. */
export async function onTimetable(everyMs, signal, work) {
  const startedAt = performance.now()
  const started = []
  while (!signal.aborted) {
    const running = work()
    // Its failure is thrown below.
    running.catch(() => {})
    started.push(running)
    await pause(Math.max(0, startedAt + started.length * everyMs - performance.now()))
  }
  await Promise.all(started)
}
