import type { Context } from '../../../platform/context.js'
import { groupCommit } from '../../../platform/group-commit.js'
import { storeAttachments } from '../attachments/store.js'
import type { ScreenFor } from '../screen.js'
import { mappingSection } from './mapping.js'
import { readBatchesAside, type Body } from './read-batches.js'
import { rejectInto, type Rejections } from './split-by-trace.js'
import { storeBatches, type Delivery } from './store-batches.js'

/** Resolves once the masked parts are committed. They become traces in the background. */
export function partReceiver(context: Context, screenFor: ScreenFor) {
  const { db, clock, jobs, secrets, settings } = context
  const commit = groupCommit<Delivery>(async (deliveries) => {
    await storeBatches(db, deliveries, clock.now())
    jobs.wake()
  })

  return async (projectId: number, body: Body): Promise<Rejections> => {
    jobs.refuseWhenBehind()
    const screen = await screenFor(projectId)
    const mapping = await settings.get(mappingSection, projectId)
    const sent = { ...body, projectId, mapping }
    const read = await readBatchesAside(body.bytes.length, secrets, screen, sent)
    const { batches, holders, bytes, rejections } = read
    if (batches.length === 0) return rejections
    await commit({ batches, reject: rejectInto(rejections) }, bytes)
    await storeAttachments(db.pool, projectId, holders)
    return rejections
  }
}
