import type { Context } from '../../../platform/context.js'
import { rowKey } from '../../../platform/database/row-key.js'
import { groupCommit } from '../../../platform/group-commit.js'
import { MEBIBYTE } from '../../../platform/http/json-body.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { Attachments } from '../attachments/lift.js'
import { storeAttachments, type Holder } from '../attachments/store.js'
import { conversationKeyOf, traceKeyOf, userHashOf } from '../keys.js'
import { maskStrings, screenText, type Screen, type ScreenFor } from '../screen.js'
import { mappingSection } from './mapping.js'
import { identify } from './normalize/index.js'
import { maskPart, partWithoutText } from './screen-part.js'
import type { AttributeMapping, StoredPart, TracePart } from './span.js'
import type { Reject } from './split-by-trace.js'
import { storeBatches, type Batch, type Delivery } from './store-batches.js'

/** Each trace repeats its resource, so a request can store more than its body held. */
const MOST_STORED_MIB = 64
/** Every text of a trace is searched for each. */
const MOST_USER_IDS = 16

interface Project {
  projectId: number
  screen: Screen
  mapping: AttributeMapping
}

/** Resolves once the masked parts are committed. They become traces in the background. */
export function partReceiver(context: Context, screenFor: ScreenFor) {
  const { db, clock, jobs, secrets, settings } = context
  const commit = groupCommit<Delivery>(async (deliveries) => {
    await storeBatches(db.pool, deliveries, clock.now())
    jobs.wake()
  })

  function batchOf(
    { projectId, screen, mapping }: Project,
    traceId: string,
    sent: TracePart[],
    attachments: Attachments | undefined,
  ): Batch {
    const mask = screenText(screen, attachments)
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
    const parts = JSON.stringify(stored)
    return {
      traceKey: traceKeyOf(projectId, traceId),
      digest: rowKey(parts),
      projectId,
      traceId,
      conversationId,
      conversationKey: conversationId && conversationKeyOf(projectId, 'backend', conversationId),
      userHash: stored.find((part) => part.userHash)?.userHash,
      size: sent.reduce((sum, { spans, logs }) => sum + spans.length + logs.length, 0),
      withheld,
      parts,
    }
  }

  return async (projectId: number, traces: Map<string, TracePart[]>, reject: Reject) => {
    if (traces.size === 0) return
    jobs.refuseWhenBehind()
    const screen = await screenFor(projectId)
    const mapping = await settings.get(mappingSection, projectId)
    const batches: Batch[] = []
    const holders: Holder[] = []
    let bytes = 0
    for (const [traceId, parts] of traces) {
      const attachments: Attachments | undefined = screen.keepsAttachments ? new Map() : undefined
      const batch = batchOf({ projectId, screen, mapping }, traceId, parts, attachments)
      holders.push({ id: traceId, attachments })
      batches.push(batch)
      bytes += batch.parts.length
      if (bytes > MOST_STORED_MIB * MEBIBYTE) {
        const detail = `With its resource on each trace, the request is over ${MOST_STORED_MIB} MiB`
        throw new HttpProblem(413, 'too_large', detail)
      }
    }
    await commit({ batches, reject }, bytes)
    await storeAttachments(db.pool, projectId, holders)
  }
}
