import { messageOf, type Report } from './errors.js'
import { post, type Connection } from './post.js'

const MOST_WAITING = 10_000
const MOST_WAITING_BYTES = 64 * 2 ** 20
const BATCH_SIZE = 100
/** Under the server's smallest limit on a body. A larger entry goes alone. */
const BATCH_BYTES = 1_000_000
const MOST_UNKNOWN_FIELDS = 200

interface Entry {
  name: string
  json: string
  bytes: number
  settle: () => void
}

/** Sends in order, one request at a time. What is added meanwhile makes the next batch. */
export function sendQueue(resource: 'traces' | 'events', connection: Connection, report: Report) {
  const waiting: Entry[] = []
  let waitingBytes = 0
  let lastSettled = Promise.resolve()
  const reportedFields = new Set<string>()

  function add(name: string, value: unknown) {
    let json: string
    try {
      // Written now, because the host goes on changing its list of messages.
      json = JSON.stringify(value) ?? 'null'
    } catch (error) {
      return report(`dropped ${name}: ${messageOf(error)}`, error)
    }
    const bytes = new TextEncoder().encode(json).length
    if (waiting.length >= MOST_WAITING || waitingBytes + bytes > MOST_WAITING_BYTES) {
      return report(`dropped ${name}: the queue of ${resource} is full`)
    }
    waitingBytes += bytes
    lastSettled = new Promise((settle) => waiting.push({ name, json, bytes, settle }))
    if (waiting.length === 1) queueMicrotask(() => void drain())
  }

  async function drain() {
    while (waiting.length > 0) {
      const batch = nextBatch(waiting)
      await deliver(batch)
      for (const { bytes, settle } of waiting.splice(0, batch.length)) {
        waitingBytes -= bytes
        settle()
      }
    }
  }

  async function deliver(batch: Entry[]): Promise<void> {
    const body = `{"${resource}":[${batch.map(({ json }) => json).join(',')}]}`
    const result = await post(connection, `/api/v1/${resource}`, body)
    if (result.ok) {
      reportUnknown(result.unknownFields)
      for (const { index, reason } of result.rejected) {
        report(`dropped ${batch[index]?.name}: ${reason}`)
      }
    } else if (batch.length > 1 && (result.status === 400 || result.status === 413)) {
      // One bad entry fails its whole request: halve the batch until it stands alone.
      const middle = Math.ceil(batch.length / 2)
      await deliver(batch.slice(0, middle))
      await deliver(batch.slice(middle))
    } else {
      const others = batch.length > 1 ? ` and ${batch.length - 1} more` : ''
      report(`dropped ${batch[0]?.name}${others}: ${result.reason}`)
    }
  }

  /** Once for each field, as the host will send it with every answer. */
  function reportUnknown(fields: string[]) {
    const fresh = fields.filter((field) => !reportedFields.has(field))
    if (fresh.length === 0 || reportedFields.size >= MOST_UNKNOWN_FIELDS) return
    for (const field of fresh) reportedFields.add(field)
    report(`these fields were not understood, and are not stored: ${fresh.join(', ')}`)
  }

  /** `settled` covers what was added before the call, so steady traffic cannot hold it up. */
  return { add, settled: () => lastSettled }
}

function nextBatch(waiting: Entry[]): Entry[] {
  const batch: Entry[] = []
  let bytes = 0
  for (const entry of waiting.slice(0, BATCH_SIZE)) {
    bytes += entry.bytes
    if (batch.length > 0 && bytes > BATCH_BYTES) break
    batch.push(entry)
  }
  return batch
}
