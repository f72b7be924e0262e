import * as z from 'zod'
import { ATTACHMENT_ID } from '../../../contract/attachments.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { READ, route, type Route } from '../../../platform/http/route.js'
import { readAttachment } from './store.js'

export function attachmentRoute({ db }: Context): Route {
  return route({
    method: 'get',
    path: '/api/v1/attachments/:id',
    summary: 'Download the image or audio that a text names as [image:ID] or [audio:ID]',
    rule: READ,
    params: z.object({ id: z.string().regex(ATTACHMENT_ID, 'must be the 24 letters of an id') }),
    async handle({ caller, params, request, response }) {
      const file = await readAttachment(db.pool, caller.projectId, params.id)
      if (!file) throw new HttpProblem(404, 'not_found', `No attachment has the id ${params.id}`)
      response.set({
        'Content-Type': file.type,
        'Content-Security-Policy': "default-src 'none'; sandbox",
        'X-Content-Type-Options': 'nosniff',
        // A copy in a browser would outlive an erasure.
        'Cache-Control': 'no-store',
        'Accept-Ranges': 'bytes',
      })
      // A player can seek only where it can ask for a part.
      const size = file.bytes.length
      const ranges = request.range(size)
      const part = Array.isArray(ranges) && ranges.length === 1 ? ranges[0] : undefined
      if (part) response.status(206).set('Content-Range', `bytes ${part.start}-${part.end}/${size}`)
      response.end(part ? file.bytes.subarray(part.start, part.end + 1) : file.bytes)
    },
  })
}
