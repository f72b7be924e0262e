import type { Request, Response } from 'express'
import * as z from 'zod'
import { traceId } from '../../contract/common.js'
import {
  conversationBatch,
  scoreBatch,
  traceBatch,
  tracesReply,
  traceView,
} from '../../contract/traces.js'
import { traceOpened } from '../../platform/audit.js'
import type { Context } from '../../platform/context.js'
import { bodyReader, MEBIBYTE } from '../../platform/http/json-body.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { READ, route, type ProjectCaller, type Route } from '../../platform/http/route.js'
import { withUnknownFields } from '../../platform/http/unknown-fields.js'
import { findAliases } from './aliases.js'
import { attachmentRoute } from './attachments/routes.js'
import { traceKeyOf } from './keys.js'
import type { SentBody } from './read-rows.js'
import { readTrace } from './read-trace.js'
import { writeScores } from './scores.js'
import { screenScore, type ScreenFor } from './screen.js'
import type { StoreTraces } from './store-traces.js'

const INGEST_LIMIT = 32 * MEBIBYTE
const readBody = bodyReader(INGEST_LIMIT)

interface Sending {
  caller: ProjectCaller
  request: Request
  response: Response
}

export function traceRoutes(
  context: Context,
  storeTraces: StoreTraces,
  screenFor: ScreenFor,
): Route[] {
  const { db, clock, jobs } = context

  async function receive(holds: SentBody['holds'], { caller, request, response }: Sending) {
    const bytes = await readBody(request, response)
    const { accepted, unknownFields } = await storeTraces(caller.projectId, { holds, bytes })
    return withUnknownFields({ accepted }, unknownFields)
  }

  return [
    attachmentRoute(context),
    route({
      method: 'post',
      path: '/api/v1/traces',
      summary: 'Store traces; the same id again replaces',
      rule: { scope: 'ingest' },
      wholeBody: traceBatch,
      reply: tracesReply,
      handle: (call) => receive('traces', call),
    }),
    route({
      method: 'post',
      path: '/api/v1/conversations',
      summary: "Store whole conversations in any provider's message format, one trace a turn",
      rule: { scope: 'ingest', role: 'lead' },
      wholeBody: conversationBatch,
      reply: tracesReply,
      handle: (call) => receive('conversations', call),
    }),
    route({
      method: 'post',
      path: '/api/v1/scores',
      summary: 'Store scores; the same id on the same trace replaces',
      rule: { scope: 'ingest', role: 'lead' },
      body: scoreBatch,
      bodyLimit: INGEST_LIMIT,
      reply: tracesReply,
      async handle({ caller: { projectId }, body }) {
        jobs.refuseWhenBehind()
        const screen = await screenFor(projectId)
        const masked = body.scores.map((score) => screenScore(score, screen))
        await writeScores(db.pool, projectId, masked, clock.now())
        jobs.wake()
        return { accepted: masked.length }
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/traces/:id',
      summary: "Read one trace, by its id or a framework's",
      rule: READ,
      params: z.object({ id: traceId }),
      reply: traceView,
      audit: traceOpened,
      async handle({ caller, params }) {
        const key = traceKeyOf(caller.projectId, params.id)
        const [alias] = await findAliases(db.pool, 'key', [key])
        const trace = await readTrace(db.prisma, alias?.traceKey ?? key)
        if (!trace) throw new HttpProblem(404, 'not_found', `No trace has the id ${params.id}`)
        return trace
      },
    }),
  ]
}
