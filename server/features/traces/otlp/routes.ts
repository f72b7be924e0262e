import * as z from 'zod'
import { traceId } from '../../../contract/common.js'
import { spansView } from '../../../contract/otlp.js'
import { traceOpened } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { bodyReader, MEBIBYTE } from '../../../platform/http/json-body.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import {
  ADMINISTER,
  READ,
  route,
  type ProjectRule,
  type Route,
} from '../../../platform/http/route.js'
import { settingsRoutes } from '../../../platform/settings.js'
import { traceKeyOf } from '../keys.js'
import type { ScreenFor } from '../screen.js'
import { answeringCallRoute } from './answering-calls.js'
import { mappingSection } from './mapping.js'
import { readSpans } from './read-spans.js'
import { partReceiver } from './receive-parts.js'
import { startRenormalizing } from './renormalize.js'
import { encodingOf, sendSuccess, statusSender } from './replies.js'

const readBody = bodyReader(32 * MEBIBYTE)

export function otlpRoutes(context: Context, screenFor: ScreenFor): Route[] {
  const receive = partReceiver(context, screenFor)

  function exportRoute(path: string, signal: 'traces' | 'logs', rule: ProjectRule): Route {
    return route({
      method: 'post',
      path,
      summary: `Receive OpenTelemetry ${signal} (OTLP/HTTP, protobuf or JSON)`,
      rule,
      onError: statusSender(context.log),
      async handle({ caller, request, response }) {
        const encoding = encodingOf(request)
        if (!encoding) {
          const detail = 'The Content-Type must be application/x-protobuf or application/json'
          throw new HttpProblem(415, 'invalid', detail)
        }
        const bytes = await readBody(request, response)
        const rejections = await receive(caller.projectId, { signal, encoding, bytes })
        sendSuccess(response, signal, rejections)
      },
    })
  }

  return [
    exportRoute('/v1/traces', 'traces', { scope: 'ingest' }),
    exportRoute('/v1/logs', 'logs', { scope: 'ingest' }),
    exportRoute('/api/public/otel/v1/traces', 'traces', { scope: 'ingest', basic: true }),
    route({
      method: 'get',
      path: '/api/v1/traces/:id/spans',
      summary: "Read a trace's masked spans and log records, with every attribute",
      rule: READ,
      params: z.object({ id: traceId }),
      query: z.object({ spanId: z.string().max(64).optional() }),
      reply: spansView,
      audit: traceOpened,
      handle: ({ caller, params, query }) =>
        readSpans(context.db, traceKeyOf(caller.projectId, params.id), query.spanId),
    }),
    route({
      method: 'post',
      path: '/api/v1/traces/renormalize',
      summary: 'Build traces again from their stored spans, in the background',
      rule: ADMINISTER,
      handle: ({ caller }) => startRenormalizing(context, caller.projectId),
    }),
    answeringCallRoute(context),
    ...settingsRoutes(context.settings, mappingSection, {
      read: { role: 'admin', scope: 'read' },
      change: ADMINISTER,
    }),
  ]
}
