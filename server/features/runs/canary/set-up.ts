import {
  FEWEST_CANARY_CASES,
  MOST_CANARY_CASES,
  type CanaryChoices,
  type CanaryInput,
  type CanaryStatus,
} from '../../../contract/canaries.js'
import type { Was } from '../../../contract/common.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { lockEdits, refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { sealTarget } from './target.js'

const MOST_CHOICES = 100

export const canaryTask = (projectId: number) => `canary:${projectId}`

export async function describeCanary(
  { db, tasks }: Context,
  projectId: number,
): Promise<CanaryStatus> {
  // First, so that a run that ends in between is not shown as over and still due.
  const running = await tasks.isRunning(canaryTask(projectId))
  const row = await db.prisma.canary.findUnique({ where: { projectId } })
  if (!row) return { canary: null }
  const { dataset, version, cases, host, everyHours, paused } = row
  const nextRunAt = paused ? null : row.nextRunAt.toISOString()
  return { canary: { dataset, version, cases, host, everyHours, paused, running, nextRunAt } }
}

export async function listChoices(context: Context, projectId: number): Promise<CanaryChoices> {
  const rows = await context.db.prisma.datasetVersion.findMany({
    where: {
      dataset: { projectId },
      number: { gt: 0 },
      caseCount: { gte: FEWEST_CANARY_CASES, lte: MOST_CANARY_CASES },
    },
    include: { dataset: { select: { name: true } } },
    orderBy: { id: 'desc' },
    take: MOST_CHOICES,
  })
  const versions = rows.flatMap(({ dataset, number, caseCount }) =>
    number === null ? [] : { dataset: dataset.name, version: number, cases: caseCount },
  )
  const { canary } = await describeCanary(context, projectId)
  if (!canary) return { versions }
  const { dataset, version, cases } = canary
  const others = versions.filter((other) => other.dataset !== dataset || other.version !== version)
  return { versions: [{ dataset, version, cases }, ...others] }
}

async function findCases(tx: Models, projectId: number, { dataset, version }: CanaryInput) {
  const found = await tx.datasetVersion.findFirst({
    where: { number: version, dataset: { projectId, name: dataset } },
  })
  if (!found) {
    throw new HttpProblem(404, 'version_not_found', `There is no version ${version} of ${dataset}.`)
  }
  const cases = await tx.frozenCase.count({ where: { versionId: found.id } })
  const isInUse = await tx.canary.count({ where: { projectId, datasetHash: found.hash } })
  // An erasure may have taken cases from the version in use, which must still be pausable.
  if (!isInUse && (cases < FEWEST_CANARY_CASES || cases > MOST_CANARY_CASES)) {
    const detail = `A canary takes ${FEWEST_CANARY_CASES} to ${MOST_CANARY_CASES} cases, and version ${version} of ${dataset} has ${cases}.`
    throw new HttpProblem(400, 'canary_size', detail)
  }
  return { datasetHash: found.hash, cases }
}

/** It is then due at once, so that a wrong address shows while the admin is still there. */
export async function saveCanary(
  context: Context,
  projectId: number,
  input: CanaryInput,
  was?: Was,
) {
  const { db, clock, realtime } = context
  const { target, ...plan } = input
  const sealed = target && (await sealTarget(context, projectId, target))
  await db.prisma.$transaction(async (tx) => {
    await lockEdits(tx, 'canary', projectId)
    // Under the lock, so that the dataset cannot be deleted meanwhile.
    const data = { ...plan, ...(await findCases(tx, projectId, input)), nextRunAt: clock.now() }
    const select = { dataset: true, version: true, everyHours: true, paused: true, host: true }
    refuseOverwrite(was, await tx.canary.findUnique({ where: { projectId }, select }))
    if (sealed) {
      const whole = { ...data, ...sealed, projectId }
      await tx.canary.upsert({ where: { projectId }, create: whole, update: whole })
    } else {
      const { count } = await tx.canary.updateMany({ where: { projectId }, data })
      if (count === 0) throw new HttpProblem(400, 'invalid', 'target: a new canary needs one')
    }
  })
  realtime.changed(projectId, 'runs')
}

export async function removeCanary({ db, tasks, realtime }: Context, projectId: number) {
  await tasks.revoke(canaryTask(projectId))
  await db.prisma.$transaction(async (tx) => {
    await tx.canary.deleteMany({ where: { projectId } })
    await tx.canaryRun.deleteMany({ where: { projectId } })
  })
  realtime.changed(projectId, 'runs')
}
