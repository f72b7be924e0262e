import { route, type Route } from '../http/route.js'
import { VERSION } from '../version.js'
import { describedRoutes, openApiDocument, type RouteGroups } from './document.js'
import { referencePage } from './reference-page.js'

/** Both are made on first use, from the same table that serves the routes. */
export function referenceRoutes(allRoutes: () => RouteGroups): Route[] {
  let document: object | undefined
  let page: string | undefined
  return [
    route({
      method: 'get',
      path: '/api/openapi.json',
      summary: 'This API as OpenAPI 3.1',
      rule: 'open',
      handle: async () => (document ??= openApiDocument(describedRoutes(allRoutes()), VERSION)),
    }),
    route({
      method: 'get',
      path: '/api/docs',
      summary: 'This API as a page',
      rule: 'open',
      async handle({ response }) {
        response.set('Content-Security-Policy', "default-src 'none'; style-src 'unsafe-inline'")
        response.send((page ??= referencePage(describedRoutes(allRoutes()))))
      },
    }),
  ]
}
