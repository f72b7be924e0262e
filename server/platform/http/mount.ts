import type { Express } from 'express'
import * as z from 'zod'
import { was as wasSchema } from '../../contract/common.js'
import type { Auditor } from '../audit.js'
import { bodyReader, MEBIBYTE, parseJsonBody } from './json-body.js'
import { HttpProblem, parseOrRefuse } from './problem.js'
import { EXPORT, type Guard, type Route } from './route.js'

export interface RouteHooks {
  guard: Guard
  audit: Auditor
  /** Returns what to call when the request has been answered. */
  personAsks: () => () => void
}

/** Ingest and downloads are not: nobody sits and waits for one of their statements. */
const isForPeople = ({ rule }: Route) => typeof rule === 'object' && rule.role && rule !== EXPORT

const editBody = z.looseObject({ was: wasSchema.optional() })

async function readInput(route: Route, read: () => Promise<unknown>) {
  if (!route.body) return {}
  if (!route.takesWas) return { body: parseOrRefuse(route.body, await read()) }
  const { was, ...edit } = parseOrRefuse(editBody, await read())
  return { body: parseOrRefuse(route.body, edit), was }
}

export function mountRoutes(
  app: Express,
  routes: Route[],
  { guard, audit, personAsks }: RouteHooks,
): void {
  for (const route of routes) {
    const readBody = bodyReader(route.bodyLimit ?? MEBIBYTE)
    app[route.method](route.path, async (request, response) => {
      if (isForPeople(route)) response.once('close', personAsks())
      response.setHeader('Cache-Control', 'no-store')
      if (request.url.includes('%00')) {
        throw new HttpProblem(400, 'invalid', 'The address holds a NUL character')
      }
      const caller = await guard(request, route.rule)
      const { body, was } = await readInput(route, async () =>
        parseJsonBody(await readBody(request, response)),
      )
      const query = route.query && parseOrRefuse(route.query, request.query)
      const params = route.params && parseOrRefuse(route.params, request.params)
      const reply = await route.handle({ caller, body, query, params, was, request, response })
      const deed = route.audit?.({ body, query, params, reply })
      if (deed && caller && 'projectId' in caller) await audit(caller, deed)
      if (!response.headersSent) response.json(reply ?? {})
    })
    if (route.onError) app.use(route.path, route.onError)
  }
}
