import type { Was } from '../../../contract/common.js'
import { schedule as scheduleSchema, type Schedule } from '../../../contract/dataset-versions.js'
import { Prisma, type Dataset } from '../../../generated/prisma/client.js'
import { recordAudit } from '../../../platform/audit.js'
import { DAY_MS, MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { enqueue } from '../../../platform/jobs/enqueue.js'
import { lockDataset, type DatasetAddress } from '../datasets.js'
import { freezeDataset, NOTHING_TO_FREEZE } from './freeze.js'

const CHECK_INTERVAL_MS = MINUTE_MS
const RETRY_MS = 30 * MINUTE_MS
/** A weekly freeze that is further off than this was set while the clock was wrong. */
const LONGEST_WAIT_MS = 8 * DAY_MS

function nextFreezeAfter(now: Date, { weekday, hour }: Schedule): Date {
  const next = new Date(now)
  next.setUTCHours(hour, 0, 0, 0)
  next.setUTCDate(next.getUTCDate() + weekday - next.getUTCDay())
  if (next <= now) next.setUTCDate(next.getUTCDate() + 7)
  return next
}

export async function setSchedule(
  { db: { prisma }, clock, realtime }: Context,
  address: DatasetAddress,
  schedule: Schedule | null,
  was?: Was,
): Promise<void> {
  await prisma.$transaction(async (tx) => {
    const where = { id: await lockDataset(tx, address) }
    const stored = await tx.dataset.findUniqueOrThrow({ where })
    refuseOverwrite(
      was,
      { schedule: scheduleSchema.nullable().parse(stored.schedule) },
      { schedule },
    )
    await tx.dataset.update({
      where,
      data: {
        schedule: schedule ?? Prisma.DbNull,
        nextFreezeAt: schedule && nextFreezeAfter(clock.now(), schedule),
      },
    })
  })
  realtime.changed(address.projectId, 'datasets')
}

export function scheduleFreezes(context: Context): void {
  const { db, clock, tasks, log } = context
  const moveTo = ({ id, nextFreezeAt }: Dataset, next: Date) =>
    db.prisma.dataset.updateMany({ where: { id, nextFreezeAt }, data: { nextFreezeAt: next } })

  tasks.every('freeze-datasets', CHECK_INTERVAL_MS, async ({ signal }) => {
    const now = clock.now()
    const tooFar = { nextFreezeAt: { gt: new Date(+now + LONGEST_WAIT_MS) } }
    for (const dataset of await db.prisma.dataset.findMany({ where: tooFar })) {
      await moveTo(dataset, nextFreezeAfter(now, scheduleSchema.parse(dataset.schedule)))
    }
    for (const due of await db.prisma.dataset.findMany({ where: { nextFreezeAt: { lte: now } } })) {
      try {
        await freezeOnSchedule(context, due, signal)
      } catch (err) {
        if (signal.aborted) return
        log.error({ err }, 'a scheduled freeze failed')
        await moveTo(due, new Date(+clock.now() + RETRY_MS))
      }
    }
  })
}

async function freezeOnSchedule(context: Context, due: Dataset, signal: AbortSignal) {
  const schedule = scheduleSchema.parse(due.schedule)
  const address = { projectId: due.projectId, name: due.name }
  const freeze = { author: 'schedule', note: '', quotas: schedule.quotas, signal }
  const version = await freezeDataset(context, address, freeze).catch(async (error: unknown) => {
    if (!(error instanceof HttpProblem) || error.code !== NOTHING_TO_FREEZE) throw error
    context.log.warn(address, 'a scheduled freeze was skipped: the dataset has no usable cases')
    await recordAudit(context.db.prisma, {
      projectId: due.projectId,
      actor: freeze.author,
      at: context.clock.now(),
      action: 'dataset.freeze_skipped',
      subject: due.name,
      detail: { reason: error.message },
    })
    return undefined
  })

  const now = context.clock.now()
  await inBatchTransaction(context.db.pool, async (sql) => {
    // The time differs if the schedule was changed meanwhile, or another replica took over.
    const { rows } = await sql.query(
      `UPDATE "Dataset" SET "nextFreezeAt" = $3 WHERE id = $1 AND "nextFreezeAt" = $2 RETURNING id`,
      [due.id, due.nextFreezeAt, nextFreezeAfter(now, schedule)],
    )
    if (rows.length > 0 && schedule.push && version) {
      await enqueue(sql, 'push-dataset', [{ ...address, version: version.number }], now)
    }
  })
}
