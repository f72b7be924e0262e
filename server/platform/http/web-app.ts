import type { RequestListener } from 'node:http'
import express, { type ErrorRequestHandler } from 'express'
import type { Logger } from 'pino'
import type { Metrics } from '../metrics.js'
import { assets } from './assets.js'
import { asProblem, sendProblem } from './errors.js'
import { mountRoutes, type RouteHooks } from './mount.js'
import { observed } from './observe.js'
import { HttpProblem } from './problem.js'
import type { Route } from './route.js'

const FEEDBACK_PATH = /^\/v1\/feedback\/?(?:\?|$)/

interface Parts extends RouteHooks {
  routes: Route[]
  authHandler: express.RequestHandler
  feedback: RequestListener
  trustedProxies: string[]
  metrics: Metrics
  log: Logger
}

export function webApp({
  routes,
  authHandler,
  feedback,
  trustedProxies,
  metrics,
  log,
  ...hooks
}: Parts): RequestListener {
  const app = express().disable('x-powered-by').disable('etag').set('trust proxy', trustedProxies)
  mountRoutes(app, routes, hooks)
  app.all('/api/auth/*splat', authHandler)
  app.use(assets())
  app.use((request) => {
    throw new HttpProblem(404, 'not_found', `There is no ${request.method} ${request.path}`)
  })
  const onError: ErrorRequestHandler = (error, _request, response, _next) => {
    sendProblem(response, asProblem(error, log))
  }
  app.use(onError)
  const serveFeedback = observed(feedback, metrics, log, '/v1/feedback')
  const serveRest = observed(app, metrics, log)
  return (request, response) => {
    if (FEEDBACK_PATH.test(request.url ?? '')) serveFeedback(request, response)
    else serveRest(request, response)
  }
}
