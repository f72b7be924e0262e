import { batchReply, eventBatch, wholeEventBatch } from '../../contract/events.js'
import { signingSecretReply, widgetStatus } from '../../contract/widget.js'
import type { Context } from '../../platform/context.js'
import { ADMINISTER, route, type Route } from '../../platform/http/route.js'
import { settingsRoutes } from '../../platform/settings.js'
import { parseEvents } from './parse-events.js'
import type { FeedbackParts } from './receive-feedback.js'
import { FEEDBACK_SETTINGS, signingSecretOf } from './tokens.js'
import { readWidgetStatus } from './widget-status.js'

export function eventRoutes(context: Context, { storeEvents, notes }: FeedbackParts): Route[] {
  const { secrets, settings } = context
  return [
    route({
      method: 'post',
      path: '/api/v1/events',
      summary: 'Store events from a backend, as verified',
      rule: { scope: 'ingest' },
      body: eventBatch,
      wholeBody: wholeEventBatch,
      reply: batchReply,
      async handle({ caller: { projectId }, body }) {
        const { events, rejected } = parseEvents(projectId, body.events, true)
        await storeEvents({ projectId }, events)
        return { accepted: events.length, rejected }
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/widget/status',
      summary: 'Check whether votes arrive and join their traces',
      rule: ADMINISTER,
      reply: widgetStatus,
      async handle({ caller }) {
        await notes.save()
        return readWidgetStatus(context, caller.projectId)
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/project/signing-secret',
      summary: 'Read the secret that signs widget tokens',
      rule: ADMINISTER,
      reply: signingSecretReply,
      audit: () => ({ action: 'signing-secret.read', subject: 'widget' }),
      async handle({ caller: { projectId } }) {
        const { signingVersion } = await settings.get(FEEDBACK_SETTINGS, projectId)
        return { signingSecret: signingSecretOf(secrets, projectId, signingVersion) }
      },
    }),
    ...settingsRoutes(settings, FEEDBACK_SETTINGS, { read: ADMINISTER, change: ADMINISTER }),
  ]
}
