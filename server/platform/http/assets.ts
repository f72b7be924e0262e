import { join } from 'node:path'
import compression from 'compression'
import express, { type Router } from 'express'
import helmet from 'helmet'
import { DIST } from '../dist.js'

const consoleHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'self'"],
      imgSrc: ["'self'", 'data:'],
      objectSrc: ["'none'"],
      baseUri: ["'none'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
  },
  // Whoever terminates TLS decides this, for their whole domain.
  strictTransportSecurity: false,
  referrerPolicy: { policy: 'same-origin' },
})

/** The widget for any origin, and the console for every address that is not the API's. */
export function assets(): Router {
  const router = express.Router()
  router.use(compression())
  router.get('/widget.js', (_request, response) => {
    response.set({
      'Access-Control-Allow-Origin': '*',
      'Cross-Origin-Resource-Policy': 'cross-origin',
    })
    response.sendFile('widget/widget.js', { root: DIST, maxAge: '10m' })
  })
  router.use(consoleHeaders)
  router.use('/assets', express.static(join(DIST, 'console/assets'), { maxAge: '1y' }))
  router.use(express.static(join(DIST, 'console'), { index: false }))
  router.get(/^\/(?!(?:api|v1|assets)\/)/, (_request, response) => {
    response.sendFile('console/index.html', { root: DIST })
  })
  return router
}
