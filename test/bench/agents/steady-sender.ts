// A process that sends agent traffic at a steady rate until it gets a message, and answers with the
// statuses. In the measuring process, making the traffic would add to the times that are measured.
import { agentTraffic } from '../agent-traffic.js'
import { onTimetable, sendSpans, Statuses } from './send.js'

const TRACES_A_REQUEST = 50

const { url, chats, dialects, perSecond, seed } = JSON.parse(process.argv[2])
const options = { traces: Infinity, tracesARequest: TRACES_A_REQUEST, dialects, seed }
const requests = agentTraffic(chats, options)
const statuses = new Statuses()
const stopped = new AbortController()
process.once('message', () => stopped.abort())
process.once('disconnect', () => process.exit())

process.send('ready')
await onTimetable((TRACES_A_REQUEST * 1000) / perSecond, stopped.signal, async () => {
  statuses.add(await sendSpans(url, requests.next().value.body).catch(() => 'no reply'))
})
process.send(statuses.counts)
