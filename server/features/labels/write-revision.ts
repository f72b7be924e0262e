import type * as z from 'zod'
import { labelRevision } from '../../contract/labels.js'
import { Prisma, type Label as LabelRow } from '../../generated/prisma/client.js'
import type { Lane } from '../../generated/prisma/enums.js'
import type { Models } from '../../platform/database/types.js'
import type { Worker } from '../queue/index.js'

/** What an annotator says in one revision. */
export const storedContent = labelRevision.omit({ revision: true, restores: true, createdAt: true })
export type Content = z.output<typeof storedContent>

export interface Revision {
  worker: Worker
  traceKey: string
  traceId: string
  lane: Lane | null
  own: LabelRow | undefined
  content: Content
  judged: { pinned?: Prisma.InputJsonValue; conversationKey?: string | null }
  /** Set by an undo: the revision that it goes back to, or 0 if it withdraws the label. */
  restores?: number
  /** Given with a first word. A revision does not make a settled trace wait again. */
  needsSecond?: boolean
  now: Date
}

/** Appends a revision and makes it the label's current word. Returns the label's id. */
export async function writeRevision(tx: Models, change: Revision): Promise<number> {
  const { worker, traceKey, traceId, lane, own, judged, restores, now } = change
  const content = { ...change.content, correctCall: change.content.correctCall ?? Prisma.DbNull }
  const revision = (own?.revision ?? 0) + 1
  const data = {
    ...content,
    traceId,
    revision,
    needsSecond: change.needsSecond,
    withdrawn: restores === 0,
    updatedAt: now,
    revisions: { create: { ...content, ...judged, revision, restores, createdAt: now } },
  }
  const { id } = await tx.label.upsert({
    where: { traceKey_annotator: { traceKey, annotator: worker.annotator } },
    create: { ...data, ...worker, traceKey, lane, createdAt: now },
    update: data,
    select: { id: true },
  })
  return id
}
