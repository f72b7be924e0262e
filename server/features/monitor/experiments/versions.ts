import { isDeepStrictEqual } from 'node:util'
import {
  design,
  type Assignments,
  type Experiment,
  type ExperimentChange,
} from '../../../contract/experiments.js'
import type { ExperimentVersion } from '../../../generated/prisma/client.js'
import type { Models } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { tagOf, UNASSIGNED, variantKeyOf } from './tags.js'

const MOST_EXPERIMENTS = 100

export interface Named {
  projectId: number
  name: string
}

function experimentOf(row: ExperimentVersion): Experiment {
  return {
    name: row.name,
    version: row.number,
    ...design.parse(row.design),
    startedAt: row.startedAt.toISOString(),
    stoppedAt: row.stoppedAt?.toISOString() ?? null,
  }
}

/** The latest version of each, the newest first. */
export async function listExperiments(models: Models, projectId: number): Promise<Experiment[]> {
  const latest = await models.experimentVersion.groupBy({
    by: ['name'],
    where: { projectId, deleted: false },
    _max: { number: true },
  })
  const rows = await models.experimentVersion.findMany({
    where: { projectId, OR: latest.map(({ name, _max }) => ({ name, number: _max.number ?? 0 })) },
    orderBy: { startedAt: 'desc' },
  })
  return rows.map(experimentOf)
}

export async function listAssignments(models: Models, projectId: number): Promise<Assignments> {
  const experiments = await listExperiments(models, projectId)
  return {
    experiments: experiments.map((experiment) => ({
      name: experiment.name,
      noUserTag: experiment.stoppedAt ? undefined : tagOf(experiment, UNASSIGNED),
      variants: experiment.stoppedAt
        ? experiment.variants.slice(0, 1)
        : experiment.variants.map((variant) => ({
            ...variant,
            tag: tagOf(experiment, variant.name),
          })),
    })),
  }
}

export async function listVersions(models: Models, named: Named): Promise<number[]> {
  const rows = await models.experimentVersion.findMany({
    where: { ...named, deleted: false },
    select: { number: true },
    orderBy: { number: 'desc' },
  })
  return rows.map(({ number }) => number)
}

/** The latest version, unless one is named. */
export async function readExperiment(models: Models, named: Named, number?: number) {
  const row = await models.experimentVersion.findFirst({
    where: { ...named, number, deleted: false },
    orderBy: { number: 'desc' },
  })
  if (row) return experimentOf(row)
  const missing = number ? `version ${number} of "${named.name}"` : `experiment "${named.name}"`
  throw new HttpProblem(404, 'not_found', `There is no ${missing}.`)
}

/** Starts the next version. The design that is already running starts nothing. */
export async function startVersion(
  tx: Models,
  named: Named,
  { basedOn, ...next }: ExperimentChange,
  now: Date,
): Promise<Experiment> {
  const last = await tx.experimentVersion.findFirst({ where: named, orderBy: { number: 'desc' } })
  const current = last && !last.deleted ? last : undefined
  if (basedOn !== undefined && basedOn !== (current?.number ?? 0)) {
    throw basedOn === 0
      ? new HttpProblem(409, 'experiment_exists', `There is an experiment "${named.name}" already.`)
      : new HttpProblem(
          409,
          'experiment_changed',
          `"${named.name}" has changed since version ${basedOn}.`,
        )
  }
  if (current && !current.stoppedAt && isDeepStrictEqual(current.design, next)) {
    return experimentOf(current)
  }
  if (!current && (await listExperiments(tx, named.projectId)).length >= MOST_EXPERIMENTS) {
    const detail = `A project has at most ${MOST_EXPERIMENTS} experiments. Delete one first.`
    throw new HttpProblem(422, 'too_many_experiments', detail)
  }
  await endRunningVersion(tx, named, now)
  const data = { ...named, number: (last?.number ?? 0) + 1, design: next, startedAt: now }
  return experimentOf(await tx.experimentVersion.create({ data }))
}

function endRunningVersion(tx: Models, named: Named, stoppedAt: Date) {
  return tx.experimentVersion.updateMany({
    where: { ...named, stoppedAt: null },
    data: { stoppedAt },
  })
}

export async function stopExperiment(tx: Models, named: Named, now: Date): Promise<Experiment> {
  await endRunningVersion(tx, named, now)
  return readExperiment(tx, named)
}

export async function deleteExperiment(tx: Models, named: Named): Promise<void> {
  const { stoppedAt } = await readExperiment(tx, named)
  if (!stoppedAt) {
    throw new HttpProblem(409, 'experiment_running', 'Return everybody to the baseline first.')
  }
  const where = { ...named, deleted: false }
  const versions = (await tx.experimentVersion.findMany({ where })).map(experimentOf)
  const keys = versions.flatMap((version) =>
    [...version.variants, { name: UNASSIGNED }].map(({ name }) =>
      variantKeyOf(named.projectId, tagOf(version, name)),
    ),
  )
  await tx.variantUser.deleteMany({ where: { variantKey: { in: keys } } })
  await tx.variantTotal.deleteMany({ where: { variantKey: { in: keys } } })
  await tx.experimentVersion.updateMany({ where, data: { deleted: true, design: {} } })
}
