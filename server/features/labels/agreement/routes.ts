import { agreementReply, teamProgress, teamProgressQuery } from '../../../contract/agreement.js'
import type { Context } from '../../../platform/context.js'
import { OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { readAgreement } from './read-agreement.js'
import { readProgress } from './read-progress.js'

export function agreementRoutes({ db }: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/team/agreement',
      summary: "Measure Cohen's kappa for each pair of annotators",
      rule: OVERSEE,
      reply: agreementReply,
      handle: async ({ caller }) => ({ pairs: await readAgreement(db, caller.projectId) }),
    }),
    route({
      method: 'get',
      path: '/api/v1/team/progress',
      summary: "Count each annotator's labels",
      rule: OVERSEE,
      query: teamProgressQuery,
      reply: teamProgress,
      handle: ({ caller, query }) => readProgress(db.pool, caller.projectId, query.since),
    }),
  ]
}
