import * as z from 'zod'
import {
  assigneeList,
  savedQueue,
  savedQueueEdit,
  savedQueueId,
  savedQueueInput,
  savedQueueList,
} from '../../contract/saved-queues.js'
import type { Context } from '../../platform/context.js'
import { CURATE, READ, route, type Route } from '../../platform/http/route.js'
import {
  createSavedQueue,
  deleteSavedQueue,
  editSavedQueue,
  listAssignees,
  listSavedQueues,
} from './edit-saved-queues.js'

const params = z.object({ id: savedQueueId })

export function savedQueueRoutes(context: Context): Route[] {
  const { prisma } = context.db
  return [
    route({
      method: 'get',
      path: '/api/v1/queues',
      summary: "List the saved queues, the caller's own first",
      rule: READ,
      reply: savedQueueList,
      handle: async ({ caller }) => ({ queues: await listSavedQueues(prisma, caller) }),
    }),
    route({
      method: 'get',
      path: '/api/v1/queues/assignees',
      summary: 'List the members to whom a queue can be assigned',
      rule: CURATE,
      reply: assigneeList,
      handle: async ({ caller }) => ({ assignees: await listAssignees(prisma, caller.projectId) }),
    }),
    route({
      method: 'post',
      path: '/api/v1/queues',
      summary: 'Save a queue',
      rule: CURATE,
      body: savedQueueInput,
      reply: savedQueue,
      handle: ({ caller, body }) => createSavedQueue(context, caller, body),
    }),
    route({
      method: 'patch',
      path: '/api/v1/queues/:id',
      summary: "Change a saved queue's name, filter or assignees",
      rule: CURATE,
      params,
      body: savedQueueEdit,
      takesWas: true,
      reply: savedQueue,
      handle: ({ caller, params, body, was }) =>
        editSavedQueue(context, caller, params.id, body, was),
    }),
    route({
      method: 'delete',
      path: '/api/v1/queues/:id',
      summary: 'Delete a saved queue, and keep its items',
      rule: CURATE,
      params,
      async handle({ caller, params }) {
        await deleteSavedQueue(context, caller.projectId, params.id)
        return {}
      },
    }),
  ]
}
