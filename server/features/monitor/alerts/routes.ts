import {
  caseChoiceQuery,
  caseChoices,
  incident,
  incidentClosing,
  incidentPage,
  incidentParams,
  incidentQuery,
  savedWebhook,
  webhookAddress,
  webhookStatus,
} from '../../../contract/alerts.js'
import type { Context } from '../../../platform/context.js'
import { ADMINISTER, CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { settingsRoutes } from '../../../platform/settings.js'
import { listCaseChoices } from './case-choices.js'
import { closeIncident } from './close-incident.js'
import { listIncidents } from './read-incidents.js'
import { ALERT_SETTINGS } from './settings.js'
import { sendTest } from './webhook/deliver.js'
import { readWebhook, removeWebhook, saveWebhook } from './webhook/endpoint.js'

const WEBHOOK = '/api/v1/monitor/webhook'

export function alertRoutes(context: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/monitor/incidents',
      summary: 'List open or closed incidents',
      rule: OVERSEE,
      query: incidentQuery,
      reply: incidentPage,
      handle: ({ caller, query }) => listIncidents(context, caller.projectId, query),
    }),
    route({
      method: 'get',
      path: '/api/v1/monitor/incidents/cases',
      summary: "List a dataset's cases, newest first, to choose the one that closes an incident",
      rule: CURATE,
      query: caseChoiceQuery,
      reply: caseChoices,
      handle: ({ caller, query }) => listCaseChoices(context.db.pool, caller.projectId, query),
    }),
    route({
      method: 'post',
      path: '/api/v1/monitor/incidents/:id/close',
      summary: 'Close an incident with the case that it added, or a reason why there is none',
      rule: CURATE,
      params: incidentParams,
      body: incidentClosing,
      reply: incident,
      audit: ({ params }) => ({ action: 'incident.close', subject: String(params.id) }),
      handle: ({ caller, params, body }) => closeIncident(context, caller, { ...body, ...params }),
    }),
    route({
      method: 'get',
      path: WEBHOOK,
      summary: "Read the webhook's host and its failed deliveries",
      rule: ADMINISTER,
      reply: webhookStatus,
      handle: ({ caller }) => readWebhook(context, caller.projectId),
    }),
    route({
      method: 'put',
      path: WEBHOOK,
      summary: "Set the webhook's address, and get its new signing secret",
      // No secret key may choose where a project's data is sent.
      rule: { role: ADMINISTER.role },
      body: webhookAddress,
      takesWas: true,
      reply: savedWebhook,
      audit: ({ reply }) => ({ action: 'webhook.set', subject: reply.host }),
      handle: ({ caller, body, was }) => saveWebhook(context, caller.projectId, body.url, was),
    }),
    route({
      method: 'delete',
      path: WEBHOOK,
      summary: 'Remove the webhook, and all that was waiting for it',
      rule: ADMINISTER,
      audit: () => ({ action: 'webhook.remove', subject: 'alerts' }),
      handle: ({ caller }) => removeWebhook(context, caller.projectId),
    }),
    route({
      method: 'post',
      path: `${WEBHOOK}/test`,
      summary: 'Send a signed test message to the webhook',
      rule: ADMINISTER,
      handle: ({ caller }) => sendTest(context, caller.projectId),
    }),
    ...settingsRoutes(context.settings, ALERT_SETTINGS, { read: OVERSEE, change: CURATE }),
  ]
}
