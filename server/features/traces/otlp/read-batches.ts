import { MEBIBYTE, parseJsonBody } from '../../../platform/http/json-body.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { Secrets } from '../../../platform/secrets.js'
import { asBuffer, threaded } from '../../../platform/threads/threads.js'
import type { Attachments } from '../attachments/lift.js'
import type { Holder } from '../attachments/store.js'
import { conversationKeyOf, traceKeyOf, userHashOf } from '../keys.js'
import { maskStrings, screenText, type Screen } from '../screen.js'
import { packBatch } from './batch.js'
import { identify } from './normalize/identify.js'
import { decodeProtobuf } from './protobuf.js'
import { readRequest } from './request.js'
import { maskPart, partWithoutText } from './screen-part.js'
import type { AttributeMapping, StoredPart, TracePart } from './span.js'
import { rejectInto, splitByTrace, type Rejections } from './split-by-trace.js'
import type { Batch } from './store-batches.js'

/** Each trace repeats its resource, so a request can store more than its body held. */
const MOST_STORED_MIB = 64
/** Every text of a trace is searched for each. */
const MOST_USER_IDS = 16

export interface Body {
  signal: 'traces' | 'logs'
  encoding: 'protobuf' | 'json'
  bytes: Uint8Array
}

interface Sent extends Body {
  projectId: number
  mapping: AttributeMapping
}

/** From a request's bytes to its masked rows, one for each trace. */
export function readBatches(secrets: Secrets, screen: Screen, sent: Sent) {
  const body = asBuffer(sent.bytes)
  const isJson = sent.encoding === 'json' && body.length > 0
  const request = readRequest(isJson ? parseJsonBody(body) : decodeProtobuf(sent.signal, body))
  const rejections: Rejections = new Map()
  const batches: Batch[] = []
  const holders: Holder[] = []
  const seen = new Map<string, string>()
  let bytes = 0
  for (const [traceId, parts] of splitByTrace(request, rejectInto(rejections))) {
    const attachments: Attachments | undefined = screen.keepsAttachments ? new Map() : undefined
    const mask = screenText(screen, attachments, seen)
    const batch = batchOf(sent, secrets, screen, traceId, parts, mask)
    holders.push({ id: traceId, attachments })
    batches.push(batch)
    bytes += batch.bytes + batch.historyBytes
    if (bytes > MOST_STORED_MIB * MEBIBYTE) {
      const detail = `With its resource on each trace, the request is over ${MOST_STORED_MIB} MiB`
      throw new HttpProblem(413, 'too_large', detail)
    }
  }
  return { batches, holders, bytes, rejections }
}

export const readBatchesAside = threaded(import.meta.url, readBatches)

function batchOf(
  { projectId, mapping }: Sent,
  secrets: Secrets,
  screen: Screen,
  traceId: string,
  sent: TracePart[],
  mask: (text: string) => string,
): Batch {
  const identified = sent.map((part) => ({ part, ...identify(part, mapping) }))
  const named = identified.flatMap(({ userId, otherUserIds }) =>
    userId ? [userId, ...otherUserIds] : [],
  )
  const userIds = [...new Set(named)].slice(0, MOST_USER_IDS)
  const withheld = identified.some(({ segments }) => !screen.keepsText(segments))
  const stored = identified.map(
    ({ part, conversationId, userId, segments, aliases }): StoredPart => ({
      ...maskPart(withheld ? partWithoutText(part) : part, {
        mask,
        userIds,
        userKeys: mapping.userId,
      }),
      conversationId,
      aliases: aliases.length > 0 ? aliases : undefined,
      userHash: userId && userHashOf(secrets, projectId, userId),
      segments: maskStrings(segments, mask),
    }),
  )
  const conversationId = stored.find((part) => part.conversationId)?.conversationId
  return {
    traceKey: traceKeyOf(projectId, traceId),
    ...packBatch(stored),
    projectId,
    traceId,
    conversationId,
    conversationKey: conversationId && conversationKeyOf(projectId, 'backend', conversationId),
    userHash: stored.find((part) => part.userHash)?.userHash,
    size: sent.reduce((sum, { spans, logs }) => sum + spans.length + logs.length, 0),
    withheld,
  }
}
