import type { Context } from '../../../platform/context.js'
import { handleAsTask } from '../../../platform/tasks/handle-as-task.js'
import { OWED_CASES, storeOwedCases, type OwedCases } from '../cases/rule.js'
import { CASES_AT_ONCE } from '../datasets.js'
import { catchUp, findBehind } from './catch-up.js'

/** Cases are built with Prisma, which cannot join a job's transaction. */
export function handleCaseJobs(context: Context): void {
  handleAsTask(context, 'apply-rules', {
    async findDue(sql, labelIds) {
      const { rows } = await sql.query<OwedCases>(OWED_CASES, [labelIds])
      return rows.flatMap((owed) => owed.labelIds)
    },
    work: (labelIds) => storeOwedCases(context, labelIds),
    atOnce: CASES_AT_ONCE,
  })
  handleAsTask(context, 'follow-judgments', {
    async findDue(sql, traceKeys) {
      return (await findBehind(sql, { traceKeys })).flatMap((behind) => behind.traceKeys)
    },
    work: (traceKeys) => catchUp(context, { traceKeys }),
    atOnce: CASES_AT_ONCE,
  })
}
