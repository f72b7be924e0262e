import {
  canaryChoices,
  canaryInput,
  canaryRunPage,
  canaryRunQuery,
  canaryStatus,
} from '../../../contract/canaries.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import {
  ADMINISTER,
  OVERSEE,
  route,
  SIGNED_IN_ADMIN,
  type Route,
} from '../../../platform/http/route.js'
import { hasCanary, listCanaryRuns } from './read-runs.js'
import type { Canaries } from './schedule.js'
import { describeCanary, listChoices, removeCanary, saveCanary } from './set-up.js'

const path = '/api/v1/canary'

export function canaryRoutes(context: Context, canaries: Canaries): Route[] {
  return [
    route({
      method: 'get',
      path,
      summary: "Read the canary, with only its target's host",
      rule: OVERSEE,
      reply: canaryStatus,
      handle: ({ caller }) => describeCanary(context, caller.projectId),
    }),
    route({
      method: 'put',
      path,
      summary: 'Set the canary, and run it unless it is paused',
      rule: SIGNED_IN_ADMIN,
      body: canaryInput,
      takesWas: true,
      reply: canaryStatus,
      audit: ({ reply }) => ({ action: 'canary.set', subject: reply.canary?.host ?? '' }),
      async handle({ caller, body, was }) {
        await saveCanary(context, caller.projectId, body, was)
        await canaries.startDue()
        return describeCanary(context, caller.projectId)
      },
    }),
    route({
      method: 'delete',
      path,
      summary: 'Remove the canary, its target and its history',
      rule: ADMINISTER,
      audit: () => ({ action: 'canary.remove', subject: 'canary' }),
      async handle({ caller }) {
        await removeCanary(context, caller.projectId)
        return {}
      },
    }),
    route({
      method: 'get',
      path: `${path}/choices`,
      summary: 'List the dataset versions that a canary can run',
      rule: OVERSEE,
      reply: canaryChoices,
      handle: ({ caller }) => listChoices(context, caller.projectId),
    }),
    route({
      method: 'post',
      path: `${path}/run`,
      summary: 'Start a run of the canary, unless one is under way',
      rule: ADMINISTER,
      reply: canaryStatus,
      async handle({ caller: { projectId } }) {
        if (!(await hasCanary(context.db.pool, projectId))) {
          throw new HttpProblem(409, 'no_canary', 'No canary is set. An admin can set one up.')
        }
        await canaries.startNow(projectId)
        return describeCanary(context, projectId)
      },
    }),
    route({
      method: 'get',
      path: `${path}/runs`,
      summary: "List the canary's runs, newest first",
      rule: OVERSEE,
      query: canaryRunQuery,
      reply: canaryRunPage,
      handle: ({ caller, query }) => listCanaryRuns(context.db.prisma, caller.projectId, query),
    }),
  ]
}
