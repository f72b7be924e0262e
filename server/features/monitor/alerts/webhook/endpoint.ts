import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import type { SavedWebhook, WebhookStatus } from '../../../../contract/alerts.js'
import type { Was } from '../../../../contract/common.js'
import type { Context } from '../../../../platform/context.js'
import { openCredential, sealCredential } from '../../../../platform/credentials.js'
import type { Sql } from '../../../../platform/database/types.js'
import { refuseOverwrite } from '../../../../platform/http/overwrite.js'
import { readSettings } from '../../../../platform/settings.js'

export const DESTINATION = 'webhook'
const TROUBLES_SHOWN = 20

const STORED = {
  name: 'alert-webhook',
  schema: z.object({
    host: z.string().nullable().default(null),
    sealedUrl: z.string().default(''),
    sealedSecret: z.string().default(''),
  }),
}

export interface Endpoint {
  url: string
  secret: string
}

export async function hasWebhook(sql: Sql, projectId: number): Promise<boolean> {
  return (await readSettings(sql, STORED, projectId)).host !== null
}

export async function openWebhook(
  { db, secrets }: Context,
  projectId: number,
): Promise<Endpoint | null> {
  const { host, sealedUrl, sealedSecret } = await readSettings(db.pool, STORED, projectId)
  if (host === null) return null
  const open = (sealed: string) => openCredential(secrets, { projectId, address: host }, sealed)
  return { url: await open(sealedUrl), secret: await open(sealedSecret) }
}

/** Each address gets a secret of its own, so that an earlier receiver cannot sign for Tellback. */
export async function saveWebhook(
  { secrets, settings }: Context,
  projectId: number,
  url: string,
  was?: Was,
): Promise<SavedWebhook> {
  const { host } = new URL(url)
  const secret = `whsec_${randomBytes(32).toString('base64')}`
  const seal = (text: string) => sealCredential(secrets, { projectId, address: host }, text)
  const sealed = { sealedUrl: await seal(url), sealedSecret: await seal(secret) }
  await settings.change(STORED, projectId, { host, ...sealed }, (current) =>
    refuseOverwrite(was, { host: current.host }),
  )
  return { host, secret }
}

export async function removeWebhook({ settings, db }: Context, projectId: number): Promise<void> {
  await settings.change(STORED, projectId, STORED.schema.parse({}))
  await db.prisma.outbox.deleteMany({ where: { projectId, destination: DESTINATION } })
}

export async function readWebhook({ db }: Context, projectId: number): Promise<WebhookStatus> {
  const { host } = await readSettings(db.pool, STORED, projectId)
  const troubled = await db.prisma.outbox.findMany({
    where: { projectId, destination: DESTINATION, lastError: { not: null } },
    orderBy: { id: 'desc' },
    take: TROUBLES_SHOWN,
  })
  const troubles = troubled.map(({ key, lastError, attempts, failed }) => {
    return { incidentId: Number(key), error: lastError ?? '', attempts, failed }
  })
  return { host, troubles }
}
