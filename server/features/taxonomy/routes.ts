import {
  category,
  categoryQuery,
  categoryInput,
  categoryList,
  categoryParams,
  filing,
  filingReply,
} from '../../contract/taxonomy.js'
import type { Context } from '../../platform/context.js'
import { CURATE, READ, REVIEW, route, type Route } from '../../platform/http/route.js'
import { fileLabels } from '../labels/index.js'
import { changeRoutes } from './change-routes.js'
import { changeTaxonomy } from './change-taxonomy.js'
import { createCategory, deleteCategory } from './edit-categories.js'
import { listCategories } from './list-categories.js'

export function taxonomyRoutes(context: Context): Route[] {
  return [
    ...changeRoutes(context),
    route({
      method: 'get',
      path: '/api/v1/categories',
      summary: 'List the categories, with the number of labels under each',
      rule: READ,
      query: categoryQuery,
      reply: categoryList,
      handle: async ({ caller, query }) => ({
        categories: await listCategories(context.db.prisma, caller.projectId, query.archived),
      }),
    }),
    route({
      method: 'post',
      path: '/api/v1/categories',
      summary: 'Make a category',
      rule: REVIEW,
      body: categoryInput,
      reply: category,
      audit: ({ reply: { id, name } }) => ({
        action: 'category.create',
        subject: id,
        detail: { name },
      }),
      handle: ({ caller: { projectId }, body }) =>
        changeTaxonomy(context, projectId, (tx) =>
          createCategory(tx, projectId, body, context.clock.now()),
        ),
    }),
    route({
      method: 'delete',
      path: '/api/v1/categories/:id',
      summary: 'Delete a category that no label uses',
      rule: CURATE,
      params: categoryParams,
      audit: ({ params }) => ({ action: 'category.delete', subject: params.id }),
      async handle({ caller: { projectId }, params }) {
        await changeTaxonomy(context, projectId, (tx) => deleteCategory(tx, projectId, params.id))
        return {}
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/taxonomy/filings',
      summary: 'File notes under categories, or take them out',
      rule: CURATE,
      body: filing,
      reply: filingReply,
      audit: ({ body }) => ({
        action: 'category.file',
        subject: 'notes',
        detail: { count: body.labelIds.length },
      }),
      handle: ({ caller: { projectId }, body }) =>
        changeTaxonomy(context, projectId, (tx) => fileLabels(tx, projectId, body)),
    }),
  ]
}
