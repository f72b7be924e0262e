import {
  assignments,
  comparison,
  comparisonQuery,
  experiment,
  experimentChange,
  experimentList,
  namedExperiment,
} from '../../../contract/experiments.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { refuseUnknownRate } from '../rates/metrics.js'
import { isRate } from './user-totals.js'
import { compareVariants } from './compare-variants.js'
import {
  deleteExperiment,
  listAssignments,
  listExperiments,
  startVersion,
  stopExperiment,
} from './versions.js'

export function experimentRoutes({ db, clock, realtime }: Context): Route[] {
  async function change<Result>(projectId: number, work: (tx: Models) => Promise<Result>) {
    const result = await db.prisma.$transaction(
      async (tx) => {
        await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('experiments'), ${projectId}::int)`
        return work(tx)
      },
      { timeout: 60_000 },
    )
    realtime.changed(projectId, 'monitor')
    return result
  }

  return [
    route({
      method: 'get',
      path: '/api/v1/assignments',
      summary: "Read every experiment's variants, weights and tags, to assign users by",
      rule: { scope: 'ingest' },
      reply: assignments,
      handle: ({ caller }) => listAssignments(db.prisma, caller.projectId),
    }),
    route({
      method: 'get',
      path: '/api/v1/experiments',
      summary: 'List the experiments',
      rule: OVERSEE,
      reply: experimentList,
      async handle({ caller }) {
        const all = await listExperiments(db.prisma, caller.projectId)
        return {
          experiments: all.map(({ name, version, stoppedAt }) => ({ name, version, stoppedAt })),
        }
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/experiments/:name',
      summary: 'Compare the variants of one version of an experiment, by default the latest',
      rule: OVERSEE,
      params: namedExperiment,
      query: comparisonQuery,
      reply: comparison,
      handle: ({ caller: { projectId }, params: { name }, query }) =>
        compareVariants(db, { projectId, name }, query.version),
    }),
    route({
      method: 'put',
      path: '/api/v1/experiments/:name',
      summary: 'Start an experiment, or its next version',
      rule: CURATE,
      params: namedExperiment,
      body: experimentChange,
      reply: experiment,
      audit: ({ reply: { name, version } }) => ({
        action: 'experiment.start',
        subject: name,
        detail: { version },
      }),
      async handle({ caller: { projectId }, params: { name }, body }) {
        const { metric } = body.primary
        if (isRate(metric)) await refuseUnknownRate(db.pool, projectId, metric)
        return change(projectId, (tx) => startVersion(tx, { projectId, name }, body, clock.now()))
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/experiments/:name/stop',
      summary: 'Return everybody to the baseline',
      rule: CURATE,
      params: namedExperiment,
      reply: experiment,
      audit: ({ params }) => ({ action: 'experiment.stop', subject: params.name }),
      handle: ({ caller: { projectId }, params: { name } }) =>
        change(projectId, (tx) => stopExperiment(tx, { projectId, name }, clock.now())),
    }),
    route({
      method: 'delete',
      path: '/api/v1/experiments/:name',
      summary: 'Delete a stopped experiment, with its prompts and results',
      rule: CURATE,
      params: namedExperiment,
      audit: ({ params }) => ({ action: 'experiment.delete', subject: params.name }),
      async handle({ caller: { projectId }, params: { name } }) {
        await change(projectId, (tx) => deleteExperiment(tx, { projectId, name }))
        return {}
      },
    }),
  ]
}
