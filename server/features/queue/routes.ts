import { reviewRequest, reviewRequestReply } from '../../contract/browse.js'
import { pageQuery } from '../../contract/common.js'
import {
  claimReply,
  claimRequest,
  dismissReply,
  dismissRequest,
  holdList,
  queueCounts,
  queuePage,
  releaseRequest,
  renewRequest,
  takeBackRequest,
  waitingQuery,
} from '../../contract/queue.js'
import type { Context } from '../../platform/context.js'
import { CURATE, OVERSEE, READ, REVIEW, route, type Route } from '../../platform/http/route.js'
import { settingsRoutes } from '../../platform/settings.js'
import type { Rejudge } from './change-items.js'
import { claimer, SAMPLING_SETTINGS } from './claim.js'
import { dismissItems } from './dismiss-items.js'
import { holdItems } from './holds.js'
import { releaseItems, renewLeases, viewerOf, workerOf } from './leases.js'
import { countQueue, listQueue } from './list-queue.js'
import { reviewRoutes } from './review-routes.js'
import { requestReview } from './request-review.js'
import { takeBack } from './take-back.js'

export function queueRoutes(context: Context, rejudge: Rejudge): Route[] {
  const { db, clock } = context
  const claim = claimer(context)
  return [
    ...reviewRoutes(context, rejudge),
    ...settingsRoutes(context.settings, SAMPLING_SETTINGS, { read: OVERSEE, change: CURATE }),
    route({
      method: 'post',
      path: '/api/v1/queue/dismiss',
      summary: 'Close items without a label',
      rule: REVIEW,
      body: dismissRequest,
      reply: dismissReply,
      handle: ({ caller, body }) =>
        dismissItems(context, rejudge, viewerOf(caller, body.annotator), body.traceIds),
    }),
    route({
      method: 'get',
      path: '/api/v1/queue',
      summary: 'List open items by priority',
      rule: READ,
      query: pageQuery.extend(waitingQuery.shape),
      reply: queuePage,
      handle: ({ caller, query }) => listQueue(db.pool, viewerOf(caller, query.annotator), query),
    }),
    route({
      method: 'get',
      path: '/api/v1/queue/counts',
      summary: 'Count open items',
      rule: READ,
      query: waitingQuery,
      reply: queueCounts,
      handle: ({ caller, query }) => countQueue(db.pool, viewerOf(caller, query.annotator), query),
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/items',
      summary: 'Send traces to review',
      rule: REVIEW,
      body: reviewRequest,
      reply: reviewRequestReply,
      handle: ({ caller, body }) => requestReview(context, caller.projectId, body.traceIds),
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/claim',
      summary: 'Lease the next item',
      rule: REVIEW,
      body: claimRequest,
      reply: claimReply,
      handle: ({ caller, body }) => claim(workerOf(caller, body.annotator), body),
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/renew',
      summary: 'Extend leases',
      rule: REVIEW,
      body: renewRequest,
      handle: ({ caller, body }) =>
        renewLeases(context, workerOf(caller, body.annotator), body.traceIds),
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/hold',
      summary: 'Lease named items, or learn who has them',
      rule: REVIEW,
      body: renewRequest,
      reply: holdList,
      async handle({ caller, body }) {
        const worker = workerOf(caller, body.annotator)
        const holds = await db.prisma.$transaction((tx) =>
          holdItems(tx, worker, body.traceIds, clock.now()),
        )
        return { holds }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/take-back',
      summary: 'Undo a skip, dismissal or question, and lease the item again',
      rule: REVIEW,
      body: takeBackRequest,
      reply: holdList,
      handle: async ({ caller, body }) => ({
        holds: await takeBack(context, rejudge, workerOf(caller, body.annotator), body),
      }),
    }),
    route({
      method: 'post',
      path: '/api/v1/queue/release',
      summary: 'Give an item back, or skip it',
      rule: REVIEW,
      body: releaseRequest,
      handle: ({ caller, body }) =>
        releaseItems(context, workerOf(caller, body.annotator), [body.traceId], body),
    }),
  ]
}
