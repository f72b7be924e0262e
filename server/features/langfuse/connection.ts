import * as z from 'zod'
import type { Was } from '../../contract/common.js'
import {
  langfuseSettings,
  langfuseStatus,
  type LangfuseConnection,
} from '../../contract/langfuse.js'
import type { Context } from '../../platform/context.js'
import { openCredential, sealCredential } from '../../platform/credentials.js'
import type { Sql } from '../../platform/database/types.js'
import { refuseOverwrite } from '../../platform/http/overwrite.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { Refused, TryLater } from '../../platform/outbox/index.js'
import { readSettings } from '../../platform/settings.js'
import { langfuseCaller, type Call } from './client.js'

export const DESTINATION = 'langfuse'
export const LANGFUSE_SETTINGS = { name: 'langfuse', schema: langfuseSettings }

const STORED = {
  name: 'langfuse-connection',
  schema: z.object({
    connection: langfuseStatus.shape.connection.default(null),
    sealedKey: z.string().default(''),
  }),
}

export async function readConnection(sql: Sql, projectId: number) {
  return (await readSettings(sql, STORED, projectId)).connection
}

export async function isConnected(sql: Sql, projectId: number): Promise<boolean> {
  return (await readConnection(sql, projectId)) !== null
}

export async function connectedProjects(sql: Sql): Promise<number[]> {
  const { rows } = await sql.query<{ projectId: number }>(
    `SELECT "projectId" FROM "Setting" WHERE section = $1 AND jsonb_typeof(value -> 'connection') = 'object'`,
    [STORED.name],
  )
  return rows.map(({ projectId }) => projectId)
}

export function limitLangfuseCalls({ outbox, settings }: Context): void {
  outbox.limit(DESTINATION, async (projectId) => {
    const { requestsPerMinute } = await settings.get(LANGFUSE_SETTINGS, projectId)
    return requestsPerMinute
  })
}

export type Langfuse = NonNullable<Awaited<ReturnType<typeof langfuseOf>>>

/** Null when the project has no connection. Never call it inside a transaction. */
export async function langfuseOf(context: Context, projectId: number) {
  const { connection, sealedKey } = await readSettings(context.db.pool, STORED, projectId)
  if (!connection) return null
  const use = { projectId, address: connection.baseUrl }
  const secretKey = await openCredential(context.secrets, use, sealedKey).catch((error: Error) => {
    throw new Refused(error.message)
  })
  const settings = await context.settings.get(LANGFUSE_SETTINGS, projectId)
  return { ...connection, settings, call: langfuseCaller(context, { ...connection, secretKey }) }
}

/** Saves the connection only if it works. */
export async function connect(
  context: Context,
  projectId: number,
  given: LangfuseConnection,
  was?: Was,
) {
  const { baseUrl, publicKey, secretKey } = given
  const found = await probe(langfuseCaller(context, given)).catch((error: unknown) => {
    throw new HttpProblem(422, 'langfuse_unreachable', explain(error))
  })
  const sealedKey = await sealCredential(
    context.secrets,
    { projectId, address: baseUrl },
    secretKey,
  )
  const change = { connection: { baseUrl, publicKey, ...found }, sealedKey }
  await context.settings.change(STORED, projectId, change, ({ connection }) =>
    refuseOverwrite(was, connection),
  )
}

export async function disconnect({ settings, db }: Context, projectId: number): Promise<void> {
  await settings.change(STORED, projectId, STORED.schema.parse({}))
  await db.prisma.outbox.deleteMany({ where: { projectId, destination: DESTINATION } })
}

async function probe(call: Call) {
  const { data } = await call((api) => api.projects.get())
  const langfuseProjectId = z.string().parse(data[0]?.id)
  try {
    await call((api) => api.observations.getMany({ limit: 1 }))
    return { langfuseProjectId, generation: 'v4' }
  } catch (error) {
    if (error instanceof Refused && error.status === 404)
      return { langfuseProjectId, generation: 'v3' }
    throw error
  }
}

function explain(error: unknown): string {
  if (error instanceof Refused && error.status === 401)
    return 'Langfuse does not know these keys. Check them, and the region in the address.'
  if (error instanceof Refused || error instanceof TryLater) return error.message
  return 'The address answered, but not as Langfuse does.'
}
