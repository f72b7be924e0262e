import type * as z from 'zod'
import { labelRevision } from '../../contract/labels.js'
import type { Prisma, Label as LabelRow } from '../../generated/prisma/client.js'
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

const CONTENT = 'verdict, note, correction, "correctCall", "categoryIds", highlights, "failingStep"'
const CURRENT = `${CONTENT}, "traceId", revision, "needsSecond", withdrawn, "updatedAt"`

const WRITE = `
  WITH written AS (
    INSERT INTO "Label" ("projectId", "traceKey", annotator, lane, "createdAt", ${CURRENT})
    SELECT "projectId", "traceKey", annotator, lane, "createdAt", ${CURRENT}
    FROM json_populate_recordset(NULL::"Label", $1::text::json)
    ON CONFLICT ("traceKey", annotator)
      DO UPDATE SET (${CURRENT}) = (${CURRENT.replaceAll(/"?\w+"?/g, 'EXCLUDED.$&')})
    RETURNING *
  )
  INSERT INTO "LabelRevision"
    ("labelId", revision, ${CONTENT}, restores, pinned, "conversationKey", "createdAt")
  SELECT id, revision, ${CONTENT}, restores, pinned, "conversationKey", "updatedAt"
  FROM written JOIN json_to_recordset($2::text::json)
    AS judged("traceKey" uuid, restores int, pinned jsonb, "conversationKey" uuid) USING ("traceKey")`

/** Appends a revision to each of these traces' labels, and makes it the label's current word. */
export async function writeRevisions(tx: Models, changes: Revision[]): Promise<void> {
  if (changes.length === 0) return
  const labels = changes.map(({ worker, traceKey, traceId, lane, own, now, ...change }) => ({
    ...change.content,
    ...worker,
    traceKey,
    traceId,
    lane,
    revision: (own?.revision ?? 0) + 1,
    needsSecond: change.needsSecond ?? own?.needsSecond ?? false,
    withdrawn: change.restores === 0,
    createdAt: now,
    updatedAt: now,
  }))
  const pins = changes.map(({ traceKey, restores, judged }) => ({ traceKey, restores, ...judged }))
  await tx.$executeRawUnsafe(WRITE, JSON.stringify(labels), JSON.stringify(pins))
}
