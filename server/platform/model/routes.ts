import * as z from 'zod'
import { modelEndpoint, modelEndpointInput, modelStatus } from '../../contract/model.js'
import type { Context } from '../context.js'
import { READ, route, SIGNED_IN_ADMIN, type Route } from '../http/route.js'
import { askModel } from './ask-model.js'
import { describeEndpoint, removeEndpoint, saveEndpoint } from './endpoint.js'

const path = '/api/v1/model/endpoint'

export function modelRoutes(context: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/model',
      summary: 'Say whether a model endpoint is set',
      rule: READ,
      reply: modelStatus,
      async handle({ caller }) {
        const { baseUrl } = await describeEndpoint(context, caller.projectId)
        return { configured: baseUrl !== '' }
      },
    }),
    route({
      method: 'get',
      path,
      summary: 'Read the model endpoint, without its key',
      rule: SIGNED_IN_ADMIN,
      reply: modelEndpoint,
      handle: ({ caller }) => describeEndpoint(context, caller.projectId),
    }),
    route({
      method: 'put',
      path,
      summary: 'Set the model endpoint',
      rule: SIGNED_IN_ADMIN,
      body: modelEndpointInput,
      takesWas: true,
      reply: modelEndpoint,
      audit: ({ body }) => ({ action: 'model.set', subject: new URL(body.baseUrl).host }),
      async handle({ caller, body, was }) {
        await saveEndpoint(context, caller.projectId, body, was)
        return describeEndpoint(context, caller.projectId)
      },
    }),
    route({
      method: 'delete',
      path,
      summary: 'Remove the model endpoint and its key',
      rule: SIGNED_IN_ADMIN,
      audit: () => ({ action: 'model.remove', subject: 'model' }),
      async handle({ caller }) {
        await removeEndpoint(context, caller.projectId)
        return {}
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/model/test',
      summary: 'Ask the model a fixed question, to test the connection',
      rule: SIGNED_IN_ADMIN,
      async handle({ caller }) {
        await askModel(context, caller.projectId, {
          messages: [{ role: 'user', content: 'Reply with this JSON: {"ok": true}' }],
          schema: z.object({ ok: z.boolean() }),
        })
        return {}
      },
    }),
  ]
}
