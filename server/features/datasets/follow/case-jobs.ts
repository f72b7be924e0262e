import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { enqueue, type JobEntries } from '../../../platform/jobs/enqueue.js'
import { OWED_CASES, storeOwedCases, type OwedCases } from '../cases/rule.js'
import { CASES_AT_ONCE } from '../datasets.js'
import { catchUp, findBehind } from './catch-up.js'

const RETRY_MS = MINUTE_MS

export function handleCaseJobs(context: Context): void {
  handleUntilDone(context, 'apply-rules', {
    async findDue(sql, labelIds) {
      const { rows } = await sql.query<OwedCases>(OWED_CASES, [labelIds])
      return rows.flatMap((owed) => owed.labelIds)
    },
    work: (labelIds) => storeOwedCases(context, labelIds),
  })
  handleUntilDone(context, 'follow-judgments', {
    async findDue(sql, traceKeys) {
      return (await findBehind(sql, { traceKeys })).flatMap((behind) => behind.traceKeys)
    },
    work: (traceKeys) => catchUp(context, { traceKeys }),
  })
}

interface Steps<Entry> {
  findDue(sql: Sql, entries: Entry[]): Promise<Entry[]>
  work(entries: Entry[]): Promise<void>
}

/**
 * Cases are built with Prisma, which cannot join a job's transaction. So the work comes after the
 * commit, and its entries stay queued, as backlog, until a later pass finds nothing due.
 */
function handleUntilDone<Kind extends 'apply-rules' | 'follow-judgments'>(
  { jobs, clock, log }: Context,
  kind: Kind,
  steps: Steps<JobEntries[Kind]>,
): void {
  const failed = new Set<JobEntries[Kind]>()

  jobs.handle(kind, async (sql, entries) => {
    const now = clock.now()
    const resting = new Set(entries.filter((entry) => failed.delete(entry)))
    await enqueue(sql, kind, [...resting], new Date(+now + RETRY_MS))
    const others = entries.filter((entry) => !resting.has(entry))
    const due = [...new Set(await steps.findDue(sql, others))]
    if (due.length === 0) return undefined
    await enqueue(sql, kind, due, now)

    return async () => {
      const batch = due.slice(0, CASES_AT_ONCE)
      await steps.work(batch).catch((err: unknown) => {
        log.error({ err, kind }, 'cases could not be brought up to date')
        for (const entry of batch) failed.add(entry)
      })
      jobs.wake()
    }
  })
}
