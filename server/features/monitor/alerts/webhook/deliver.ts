import { randomUUID } from 'node:crypto'
import type { Context } from '../../../../platform/context.js'
import type { Sql } from '../../../../platform/database/types.js'
import { HttpProblem } from '../../../../platform/http/problem.js'
import { post, Refused, TryLater, type Entry } from '../../../../platform/outbox/index.js'
import { readIncident } from '../read-incidents.js'
import { ALERT_SETTINGS } from '../settings.js'
import { DESTINATION, hasWebhook, openWebhook, type Endpoint } from './endpoint.js'
import { incidentMessage, testMessage, type Sender } from './message.js'

export const ANNOUNCE_INCIDENT = 'announce-incident'
const PASSING_STATUSES = new Set([408, 425, 429])

/** It stays the same when a delivery is tried again, so that a receiver can drop repeats. */
interface Announcement {
  messageId: string
}

const newMessageId = () => `msg_${randomUUID()}`

export async function queueAnnouncement(
  sql: Sql,
  { projectId, id }: { projectId: number; id: number },
  now: Date,
): Promise<void> {
  if (!(await hasWebhook(sql, projectId))) return
  const payload: Announcement = { messageId: newMessageId() }
  const letter = { projectId, destination: DESTINATION, kind: ANNOUNCE_INCIDENT, key: String(id) }
  await post(sql, [{ ...letter, payload, urgency: 'person' }], now)
}

async function senderOf({ db, settings, config }: Context, projectId: number): Promise<Sender> {
  const project = await db.prisma.project.findUniqueOrThrow({
    where: { id: projectId },
    select: { id: true, name: true },
  })
  const { language } = await settings.get(ALERT_SETTINGS, projectId)
  return { project, language, publicUrl: config.publicUrl }
}

async function send(context: Context, { url, secret }: Endpoint, id: string, message: object) {
  const { Webhook } = await import('standardwebhooks')
  const body = JSON.stringify(message)
  const now = context.clock.now()
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  }
  const { ok, status } = await context.outbound(url, { method: 'POST', headers, body })
  if (ok) return
  const detail = `${new URL(url).host} replied with status ${status}`
  const mayPass = status >= 500 || PASSING_STATUSES.has(status)
  throw new HttpProblem(mayPass ? 502 : 422, 'webhook_failed', detail)
}

export async function announceIncident(context: Context, entry: Entry<Announcement>) {
  const { projectId, key, payload } = entry
  try {
    const endpoint = await openWebhook(context, projectId)
    const sender = await senderOf(context, projectId)
    const incident = await readIncident(context, { projectId, id: Number(key) }, sender.language)
    if (endpoint)
      await send(context, endpoint, payload.messageId, incidentMessage(incident, sender))
  } catch (error) {
    if (!(error instanceof HttpProblem)) throw error
    throw error.status >= 500 ? new TryLater(error.message) : new Refused(error.message)
  }
}

/** Not through the outbox, because the admin is waiting for the outcome. */
export async function sendTest(context: Context, projectId: number): Promise<void> {
  const endpoint = await openWebhook(context, projectId)
  if (!endpoint) throw new HttpProblem(409, 'no_webhook', 'The project has no webhook')
  const message = testMessage(context.clock.now(), await senderOf(context, projectId))
  await send(context, endpoint, newMessageId(), message)
}
