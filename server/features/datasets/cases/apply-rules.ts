import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { enqueueLater } from '../../../platform/jobs/enqueue.js'
import { readSettled } from '../../labels/index.js'
import { changeDatasets, lockDataset } from '../datasets.js'
import { storeCases } from '../store-cases.js'
import { OWED_CASES, type OwedCases } from './rule.js'

const LOOK_AGAIN_MS = MINUTE_MS

/**
 * Cases are built with Prisma, which cannot join a job's transaction. So the job stores them after
 * its commit, and queues its labels again until it finds nothing owed, which outlasts a crash.
 */
export function applyRules(context: Context) {
  const { jobs, clock, log } = context
  let storing = Promise.resolve()
  let stopped = false

  async function store(tx: Models, { labelIds, ...address }: OwedCases) {
    await lockDataset(tx, address)
    // The rule may have changed, or a case been removed, while this waited.
    const owed = await tx.$queryRawUnsafe<OwedCases[]>(OWED_CASES, labelIds)
    const ids = owed.find(({ name }) => name === address.name)?.labelIds ?? []
    const labels = await readSettled(tx, { labelId: { in: ids } })
    await storeCases(tx, address, labels, clock.now())
  }

  async function storeAll(owed: OwedCases[]) {
    for (const one of owed) {
      if (stopped) return
      await changeDatasets(context, one.projectId, (tx) => store(tx, one)).catch((err: unknown) =>
        log.error({ err, dataset: one.name }, "a dataset's rule could not add its cases"),
      )
    }
  }

  jobs.handle('apply-rules', async (sql, labelIds) => {
    const { rows: owed } = await sql.query<OwedCases>(OWED_CASES, [labelIds])
    const at = clock.now().getTime() + LOOK_AGAIN_MS
    const again = [...new Set(owed.flatMap((one) => one.labelIds))].map((entry) => ({ entry, at }))
    await enqueueLater(sql, 'apply-rules', again)
    return () => {
      storing = storing.then(() => storeAll(owed))
    }
  })

  return {
    async stop(): Promise<void> {
      stopped = true
      await storing
    },
  }
}
