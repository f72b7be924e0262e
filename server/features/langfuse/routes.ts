import { langfuseConnection, langfuseStatus } from '../../contract/langfuse.js'
import type { Context } from '../../platform/context.js'
import { ADMINISTER, READ, route, SIGNED_IN_ADMIN, type Route } from '../../platform/http/route.js'
import { settingsRoutes } from '../../platform/settings.js'
import { connect, disconnect, LANGFUSE_SETTINGS, readConnection } from './connection.js'

const path = '/api/v1/langfuse'

export function langfuseRoutes(context: Context): Route[] {
  const status = async (projectId: number) => ({
    connection: await readConnection(context.db.pool, projectId),
  })
  return [
    route({
      method: 'get',
      path,
      summary: 'Read the Langfuse connection, without its secret key',
      rule: READ,
      reply: langfuseStatus,
      handle: ({ caller }) => status(caller.projectId),
    }),
    route({
      method: 'put',
      path,
      summary: 'Test a Langfuse connection, and save it if it works',
      rule: SIGNED_IN_ADMIN,
      body: langfuseConnection,
      takesWas: true,
      reply: langfuseStatus,
      audit: ({ body }) => ({ action: 'langfuse.connect', subject: new URL(body.baseUrl).host }),
      async handle({ caller, body, was }) {
        await connect(context, caller.projectId, body, was)
        return status(caller.projectId)
      },
    }),
    route({
      method: 'delete',
      path,
      summary: 'Remove the Langfuse connection, and all that was waiting for it',
      rule: SIGNED_IN_ADMIN,
      audit: () => ({ action: 'langfuse.disconnect', subject: 'langfuse' }),
      handle: ({ caller }) => disconnect(context, caller.projectId),
    }),
    ...settingsRoutes(context.settings, LANGFUSE_SETTINGS, {
      read: ADMINISTER,
      change: ADMINISTER,
    }),
  ]
}
