import * as z from 'zod'
import { pageQuery } from '../../../contract/common.js'
import {
  importBatch as batchSchema,
  importPage,
  importRemoval,
  importReply,
} from '../../../contract/import.js'
import type { Context } from '../../../platform/context.js'
import { bodyReader, MEBIBYTE } from '../../../platform/http/json-body.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { importBatch, type ImportStores } from './import-batch.js'
import { listImports, removeImport } from './imports.js'

const readBody = bodyReader(32 * MEBIBYTE)

export function importRoutes(context: Context, stores: ImportStores): Route[] {
  return [
    route({
      method: 'post',
      path: '/api/v1/imports',
      summary: 'Store or preview rows of a file; those that cannot be read are named by line',
      rule: { scope: 'ingest', role: 'lead' },
      wholeBody: batchSchema,
      reply: importReply,
      handle: async ({ caller, request, response }) =>
        importBatch(context, stores, caller, await readBody(request, response)),
    }),
    route({
      method: 'get',
      path: '/api/v1/imports',
      summary: 'List imported files, newest first',
      rule: OVERSEE,
      query: pageQuery,
      reply: importPage,
      handle: ({ caller, query }) => listImports(context, caller.projectId, query),
    }),
    route({
      method: 'delete',
      path: '/api/v1/imports/:id',
      summary: 'Remove an import, but for labelled traces and those that another import holds',
      rule: CURATE,
      params: z.object({ id: z.coerce.number().pipe(z.int32()) }),
      reply: importRemoval,
      handle: ({ caller, params }) => removeImport(context, stores.dropTraces, caller, params.id),
    }),
  ]
}
