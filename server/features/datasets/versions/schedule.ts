import type { Was } from '../../../contract/common.js'
import { schedule as scheduleSchema, type Schedule } from '../../../contract/dataset-versions.js'
import { Prisma } from '../../../generated/prisma/client.js'
import { recordAudit } from '../../../platform/audit.js'
import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { enqueue } from '../../../platform/jobs/enqueue.js'
import { lockDataset, type DatasetAddress } from '../datasets.js'
import { freezeDataset, NOTHING_TO_FREEZE } from './freeze.js'

const CHECK_INTERVAL_MS = MINUTE_MS
/** A freeze that has not finished by then, as after a restart, is due again. */
const LEASE_MS = 30 * MINUTE_MS

interface DueDataset extends DatasetAddress {
  id: number
  schedule: unknown
  leasedUntil: Date
}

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

/**
 * The job only takes a lease, because its transaction would hold the embedded engine's connection
 * for the whole freeze. Returns the function that stops it.
 */
export function scheduleFreezes(context: Context): () => Promise<void> {
  const stopping = new AbortController()
  const { signal } = stopping
  let running: Promise<void> | undefined

  async function freezeEach(due: DueDataset[]): Promise<void> {
    for (const dataset of due) {
      await freezeOnSchedule(context, dataset, signal).catch((error: unknown) => {
        if (!signal.aborted) context.log.error({ err: error }, 'a scheduled freeze failed')
      })
      if (signal.aborted) return
    }
  }

  context.jobs.every('freeze-datasets', CHECK_INTERVAL_MS, async (sql) => {
    if (running) return
    const due = await leaseDue(sql, context.clock.now())
    running = freezeEach(due).finally(() => (running = undefined))
  })

  return async () => {
    stopping.abort()
    await running
  }
}

async function leaseDue(sql: Sql, now: Date): Promise<DueDataset[]> {
  const { rows } = await sql.query<DueDataset>(
    `UPDATE "Dataset" SET "nextFreezeAt" = $2 WHERE "nextFreezeAt" <= $1
     RETURNING id, "projectId", name, schedule, "nextFreezeAt" AS "leasedUntil"`,
    [now, new Date(+now + LEASE_MS)],
  )
  return rows
}

async function freezeOnSchedule(context: Context, due: DueDataset, signal: AbortSignal) {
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
    // The lease is gone if the schedule was changed meanwhile, or another replica took over.
    const { rows } = await sql.query(
      `UPDATE "Dataset" SET "nextFreezeAt" = $3 WHERE id = $1 AND "nextFreezeAt" = $2 RETURNING id`,
      [due.id, due.leasedUntil, nextFreezeAfter(now, schedule)],
    )
    if (rows.length > 0 && schedule.push && version) {
      await enqueue(sql, 'push-dataset', [{ ...address, version: version.number }], now)
    }
  })
}
