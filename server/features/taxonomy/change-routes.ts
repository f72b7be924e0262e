import {
  changeReply,
  changeRequest,
  undoVersionRequest,
  versionList,
  type ChangeReply,
} from '../../contract/taxonomy.js'
import type { Context } from '../../platform/context.js'
import { EXPORT, CURATE, READ, route, type Route } from '../../platform/http/route.js'
import { applyChange } from './apply-change.js'
import { changeTaxonomy } from './change-taxonomy.js'
import { listCategories } from './list-categories.js'
import { listVersions, undoVersion } from './versions.js'
import { writeYaml } from './yaml.js'

/** Ends a preview's transaction. Making the change is the one sure way to know that it would work. */
class Previewed extends Error {
  constructor(readonly effect: ChangeReply['effect']) {
    super()
  }
}

export function changeRoutes(context: Context): Route[] {
  const { db, clock } = context
  return [
    route({
      method: 'post',
      path: '/api/v1/taxonomy/changes',
      summary: 'Edit, merge, split, archive or import categories, or preview the effect',
      rule: CURATE,
      body: changeRequest,
      reply: changeReply,
      audit: ({ body }) =>
        body.preview ? undefined : { action: 'taxonomy.change', subject: body.change.kind },
      async handle({ caller: { projectId, member }, body }) {
        const author = { projectId, name: member?.email ?? 'API', now: clock.now() }
        try {
          return await changeTaxonomy(context, projectId, async (tx) => {
            const made = await applyChange(tx, author, body)
            if (body.preview) throw new Previewed(made.effect)
            return made
          })
        } catch (error) {
          if (error instanceof Previewed) return { effect: error.effect, version: null }
          throw error
        }
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/taxonomy/versions',
      summary: "List the taxonomy's versions, newest first",
      rule: READ,
      reply: versionList,
      handle: async ({ caller }) => ({ versions: await listVersions(db.prisma, caller.projectId) }),
    }),
    route({
      method: 'post',
      path: '/api/v1/taxonomy/undo',
      summary: 'Undo the latest version',
      rule: CURATE,
      body: undoVersionRequest,
      audit: ({ body }) => ({ action: 'taxonomy.undo', subject: String(body.version) }),
      async handle({ caller: { projectId }, body }) {
        await changeTaxonomy(context, projectId, (tx) => undoVersion(tx, projectId, body.version))
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/taxonomy/export',
      summary: 'Download the taxonomy as YAML',
      rule: EXPORT,
      personWaits: false,
      audit: () => ({ action: 'taxonomy.export', subject: 'taxonomy' }),
      async handle({ caller, response }) {
        const categories = await listCategories(db.prisma, caller.projectId, true)
        response.attachment('taxonomy.yaml').send(writeYaml(categories))
      },
    }),
  ]
}
