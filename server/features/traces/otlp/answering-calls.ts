import * as z from 'zod'
import { answeringCallChoice } from '../../../contract/otlp.js'
import { callShape } from '../../../contract/traces.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { CURATE, route, type Route } from '../../../platform/http/route.js'
import { enqueueSelected } from '../../../platform/jobs/enqueue.js'
import { traceKeyOf } from '../keys.js'
import type { Hints } from './normalize/answering-call.js'

export const chosenCallsSection = {
  name: 'answering-calls',
  schema: z.object({ chosenCalls: z.record(z.string(), z.string()).default({}) }),
}

const withShape = z.object({ shape: callShape.optional() })

const REBUILD_SHAPE = enqueueSelected(
  'normalize',
  `SELECT key FROM "Trace" WHERE "projectId" = $1 AND details->'shape'->>'id' = $2`,
  '$3',
)

/** What the widget saw of each trace. A signed report comes first, then the earliest. */
export async function readReports(sql: Sql, traceKeys: string[]) {
  const { rows } = await sql.query<{ traceKey: string; reported: Hints['reported'] }>(
    `SELECT DISTINCT ON ("traceKey") "traceKey", data->'reported' AS reported FROM "Event"
     WHERE "traceKey" = ANY($1::uuid[]) AND data ? 'reported'
     ORDER BY "traceKey", verified DESC, type = 'shown' DESC, "receivedAt", id`,
    [traceKeys],
  )
  return new Map(rows.map(({ traceKey, reported }) => [traceKey, reported]))
}

export function answeringCallRoute({ db, clock, jobs, settings }: Context): Route {
  return route({
    method: 'post',
    path: '/api/v1/answering-calls',
    summary: 'Pick the call that answers in all traces of one shape, or undo that with null',
    rule: CURATE,
    body: answeringCallChoice,
    audit: () => ({ action: 'settings.change', subject: chosenCallsSection.name }),
    async handle({ caller: { projectId }, body: { traceId, spanId } }) {
      const key = traceKeyOf(projectId, traceId)
      const trace = await db.prisma.trace.findUnique({
        where: { key },
        select: { details: true, source: true },
      })
      if (!trace) throw new HttpProblem(404, 'not_found', `No trace has the id ${traceId}`)
      const { shape } = withShape.parse(trace.details)
      if (!shape) throw new HttpProblem(400, 'invalid', "This trace's answer is not a guess")
      if (trace.source !== 'backend') {
        throw new HttpProblem(400, 'invalid', 'Only a trace that came by OTLP can be built again')
      }
      const call = shape.calls.find((one) => one.spanId === spanId)
      if (spanId !== null && !call) {
        throw new HttpProblem(400, 'invalid', 'spanId: is not one of details.shape.calls')
      }
      await settings.change(chosenCallsSection, projectId, ({ chosenCalls }) => {
        const { [shape.id]: _earlier, ...others } = chosenCalls
        return { chosenCalls: call ? { ...others, [shape.id]: call.id } : others }
      })
      await db.pool.query(REBUILD_SHAPE, [projectId, shape.id, clock.now()])
      jobs.wake()
    },
  })
}
