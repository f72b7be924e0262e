import { agentTraffic } from '../agent-traffic.js'
import { rounded, timed } from '../measure.js'
import { deliverSpans, Statuses } from './send.js'

const SENDERS = 4
const WARM_UP_TRACES = 300
const PROGRESS_EVERY = 20_000
const CHECKED_TRACES = 100

async function sendAll({ urls }, requests, report) {
  const sent = { traceIds: [], bytes: 0, statuses: new Statuses() }
  async function send(url) {
    for (const { body, traceIds } of requests) {
      await deliverSpans(url, body, sent.statuses)
      sent.bytes += body.length
      const traces = sent.traceIds.push(...traceIds)
      if (traces % PROGRESS_EVERY === 0) report('Sent', { traces })
    }
  }
  await Promise.all(Array.from({ length: SENDERS }, (_, at) => send(urls[at % urls.length])))
  return sent
}

/** Reads back traces from the last to the first, since a rate means nothing if they are lost. */
async function checkStored(instance, traceIds) {
  const stride = Math.ceil(traceIds.length / CHECKED_TRACES)
  for (let at = traceIds.length - 1; at >= 0; at -= stride) {
    const { question, segments } = await instance.call('GET', `/traces/${traceIds[at]}`)
    if (!question || Object.keys(segments).length !== 5) {
      throw new Error(`Trace ${traceIds[at]} lacks its question or a segment`)
    }
  }
}

/** Sends flat out, with the clock running until the backlog is 0. */
export async function measureIngest(instance, { chats, traces, dialects }, report) {
  const warmUp = agentTraffic(chats, { traces: WARM_UP_TRACES, dialects, seed: 2 })
  await sendAll(instance, warmUp, report)
  await instance.settle()
  const diskBefore = await instance.diskBytes()

  const cpuBefore = process.cpuUsage()
  let sent
  const sendingMs = await timed(async () => {
    sent = await sendAll(instance, agentTraffic(chats, { traces, dialects }), report)
  })
  const ms = sendingMs + (await timed(instance.settle))
  const { user, system } = process.cpuUsage(cpuBefore)
  const rate = (traces * 1000) / ms

  await checkStored(instance, sent.traceIds)
  report('Ingest', {
    traces,
    'traces/s': rounded(rate),
    'acknowledged/s': rounded((traces * 1000) / sendingMs),
    'kB sent a trace': rounded(sent.bytes / traces / 1000),
    'kB of disk a trace': (((await instance.diskBytes()) - diskBefore) / traces / 1000).toFixed(1),
    'peak MB': instance.peakMegabytes(),
    "generator's share of a core": ((user + system) / 1000 / ms).toFixed(2),
    statuses: sent.statuses,
  })
  if (sent.statuses.counts.partial) throw new Error('The server refused some spans')
  return { rate, traceIds: sent.traceIds }
}
