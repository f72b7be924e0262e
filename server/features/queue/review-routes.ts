import * as z from 'zod'
import { pageQuery, traceId } from '../../contract/common.js'
import {
  annotator,
  askRequest,
  questionList,
  reviewView,
  similarPage,
  similarQuery,
  turnList,
} from '../../contract/queue.js'
import { traceOpened } from '../../platform/audit.js'
import type { Context } from '../../platform/context.js'
import {
  OVERSEE,
  READ,
  REVIEW,
  route,
  type ProjectCaller,
  type Route,
} from '../../platform/http/route.js'
import { traceKeyOf } from '../traces/index.js'
import type { Rejudge } from './change-items.js'
import { listTurns } from './conversation-turns.js'
import { viewerOf, workerOf } from './leases.js'
import { askLead, listQuestions } from './questions.js'
import { readReview } from './read-review.js'
import { listSimilar } from './similar-items.js'

const params = z.object({ id: traceId })

export function reviewRoutes(context: Context, rejudge: Rejudge): Route[] {
  const { db, clock } = context
  const reachOf = (caller: ProjectCaller, query: z.output<typeof similarQuery>) => ({
    annotator: viewerOf(caller, query.annotator).annotator,
    queue: query.queue,
    now: clock.now(),
  })
  return [
    route({
      method: 'get',
      path: '/api/v1/review/:id',
      summary: 'Read a trace with its signals, votes and what the user wrote next',
      rule: READ,
      params,
      query: similarQuery,
      reply: reviewView,
      audit: traceOpened,
      handle: ({ caller, params: { id }, query }) =>
        readReview(db, caller.projectId, id, reachOf(caller, query)),
    }),
    route({
      method: 'get',
      path: '/api/v1/review/:id/similar',
      summary: "List a trace's near-duplicates that the annotator could be served",
      rule: READ,
      params,
      query: pageQuery.extend(similarQuery.shape),
      reply: similarPage,
      handle: ({ caller, params: { id }, query }) =>
        listSimilar(db.pool, traceKeyOf(caller.projectId, id), reachOf(caller, query), query),
    }),
    route({
      method: 'get',
      path: '/api/v1/review/:id/turns',
      summary: "List the turns of a trace's conversation",
      rule: READ,
      params,
      query: z.object({ annotator }),
      reply: turnList,
      async handle({ caller: { projectId, member }, params: { id }, query }) {
        const key = traceKeyOf(projectId, id)
        return { turns: await listTurns(db.pool, key, member?.email ?? query.annotator) }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/ask',
      summary: 'Leave an item for a lead, with a question',
      rule: REVIEW,
      body: askRequest,
      handle: ({ caller, body }) =>
        askLead(context, rejudge, workerOf(caller, body.annotator), body),
    }),
    route({
      method: 'get',
      path: '/api/v1/queue/questions',
      summary: "List annotators' open questions, oldest first",
      rule: OVERSEE,
      reply: questionList,
      handle: async ({ caller }) => ({
        questions: await listQuestions(db.pool, caller.projectId),
      }),
    }),
  ]
}
