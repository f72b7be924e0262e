import type { Express } from 'express'
import * as z from 'zod'
import { was as wasSchema } from '../../contract/common.js'
import type { Auditor } from '../audit.js'
import { bodyReader, MEBIBYTE, parseJsonBody } from './json-body.js'
import { HttpProblem, parseOrRefuse } from './problem.js'
import { personWaitsOn, type Guard, type Route } from './route.js'
import { unknownFieldFinder, withUnknownFields } from './unknown-fields.js'

export interface RouteHooks {
  guard: Guard
  audit: Auditor
  /** Returns what to call when the request has been answered. */
  personAsks: () => () => void
}

const editBody = z.looseObject({ was: wasSchema.optional() })

/** Only the parsed body is returned, so that a large one is not held twice until its reply. */
function inputReader({ body: schema, wholeBody, takesWas }: Route) {
  const findUnknown = unknownFieldFinder(wholeBody ?? schema ?? z.unknown())
  const parse = (sent: unknown) => ({
    body: schema && parseOrRefuse(schema, sent),
    unknownFields: findUnknown(sent),
    was: undefined,
  })
  return async (read: () => Promise<unknown>) => {
    if (!schema) return parse(undefined)
    if (!takesWas) return parse(await read())
    const { was, ...edit } = parseOrRefuse(editBody, await read())
    return { ...parse(edit), was }
  }
}

export function mountRoutes(
  app: Express,
  routes: Route[],
  { guard, audit, personAsks }: RouteHooks,
): void {
  for (const route of routes) {
    const readBody = bodyReader(route.bodyLimit ?? MEBIBYTE)
    const readInput = inputReader(route)
    app[route.method](route.path, async (request, response) => {
      if (personWaitsOn(route)) response.once('close', personAsks())
      response.setHeader('Cache-Control', 'no-store')
      if (request.url.includes('%00')) {
        throw new HttpProblem(400, 'invalid', 'The address holds a NUL character')
      }
      const caller = await guard(request, route.rule)
      const { body, was, unknownFields } = await readInput(async () =>
        parseJsonBody(await readBody(request, response)),
      )
      const query = route.query && parseOrRefuse(route.query, request.query)
      const params = route.params && parseOrRefuse(route.params, request.params)
      const reply = await route.handle({ caller, body, query, params, was, request, response })
      const deed = route.audit?.({ body, query, params, reply })
      if (deed && caller && 'projectId' in caller) await audit(caller, deed)
      if (!response.headersSent) response.json(withUnknownFields(reply ?? {}, unknownFields))
    })
    if (route.onError) app.use(route.path, route.onError)
  }
}
