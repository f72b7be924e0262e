import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Readable, Transform } from 'node:stream'
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib'
import { busy, HttpProblem } from './problem.js'

export const MEBIBYTE = 1024 * 1024
/** A body takes several times its size until it is answered, so the process holds only this much. */
const MOST_HELD = 48 * MEBIBYTE
/** The few bodies that may be larger need only this much room, or they would never get in. */
const MOST_ROOM_NEEDED = 32 * MEBIBYTE
/** Votes and labels still get in while large batches are turned away. */
const ALWAYS_ADMITTED = 64 * 1024
/** An upload holds its room, so it must bring this much in each period, or end. */
const PACE = { bytes: 16 * 1024, ms: 10_000 }
const LONGEST_DISCARD_MS = 2000

const INFLATERS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
])

let heldBytes = 0

/** Reads a body of any content type, inflating it, up to `limit` bytes after inflation. */
export function bodyReader(limit: number) {
  return async (request: IncomingMessage, response: ServerResponse): Promise<Buffer> => {
    const room = roomFor(response, limit)
    try {
      room.growTo(Number(request.headers['content-length'] ?? 0))
      return await collect(request, room.growTo)
    } catch (error) {
      room.release()
      await discardRest(request)
      if (!request.complete) response.setHeader('Connection', 'close')
      throw error
    }
  }
}

/** One request's part of what the process holds, until it is answered. */
function roomFor(response: ServerResponse, limit: number) {
  let own = 0
  function release(): void {
    heldBytes -= own
    own = 0
  }
  function growTo(bytes: number): void {
    if (bytes > limit) {
      const detail = `The body is over this route's limit of ${limit / MEBIBYTE} MiB`
      throw new HttpProblem(413, 'too_large', detail)
    }
    if (bytes <= Math.max(own, ALWAYS_ADMITTED) || response.closed) return
    if (heldBytes - own + Math.min(bytes, MOST_ROOM_NEEDED) > MOST_HELD) {
      throw busy('Too many large requests are waiting. Try again shortly.')
    }
    heldBytes += bytes - own
    own = bytes
  }
  response.once('close', release)
  return { growTo, release }
}

function inflaterFor({ headers }: IncomingMessage): Transform | undefined {
  const encoding = headers['content-encoding']?.toLowerCase() || 'identity'
  if (encoding === 'identity') return undefined
  const create = INFLATERS.get(encoding)
  if (!create) throw new HttpProblem(415, 'invalid', `unsupported content encoding "${encoding}"`)
  return create()
}

async function collect(request: IncomingMessage, growTo: (bytes: number) => void) {
  const inflater = inflaterFor(request)
  const source: Readable = inflater ? request.pipe(inflater) : request
  const chunks: Buffer[] = []
  let size = 0
  let sizeAtCheck = 0
  let timer: NodeJS.Timeout | undefined
  try {
    await new Promise((resolve, reject) => {
      const refuse = ({ message }: Error) => reject(new HttpProblem(400, 'invalid', message))
      if (request.destroyed) refuse(new Error('request aborted'))
      request.on('error', refuse)
      inflater?.on('error', refuse)
      source.once('end', resolve).on('data', (chunk: Buffer) => {
        size += chunk.length
        chunks.push(chunk)
        try {
          growTo(size)
        } catch (error) {
          reject(error)
        }
      })
      function checkPace(): void {
        if (size - sizeAtCheck < PACE.bytes && !request.complete) reject(stalled())
        sizeAtCheck = size
      }
      // After a pause of this process, what arrived meanwhile is read first.
      timer = setInterval(() => setImmediate(checkPace), PACE.ms)
    })
    return Buffer.concat(chunks, size)
  } finally {
    clearInterval(timer)
    request.unpipe()
    source.removeAllListeners('data')
    inflater?.destroy()
    // The listeners that remain would keep them.
    chunks.length = 0
  }
}

function stalled(): HttpProblem {
  const pace = `${PACE.bytes / 1024} KiB in ${PACE.ms / 1000} seconds`
  return new HttpProblem(408, 'stalled', `The upload stalled: it brought less than ${pace}`)
}

/** Many clients read no reply until they have sent everything. */
function discardRest(request: IncomingMessage): Promise<void> {
  request.resume()
  return new Promise((resolve) => {
    if (request.complete || request.destroyed) return resolve()
    const timer = setTimeout(resolve, LONGEST_DISCARD_MS)
    request.once('close', () => {
      clearTimeout(timer)
      resolve()
    })
  })
}
