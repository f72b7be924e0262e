import * as contract from '../../contract/access.js'
import { recordDeed } from '../../platform/audit.js'
import type { Context } from '../../platform/context.js'
import { route, type Route } from '../../platform/http/route.js'
import type { KeyCache } from './key-cache.js'
import { createKey, listKeys, revokeKey, rotateKey } from './keys.js'
import { ADMIN, byId, DONE } from './route-parts.js'

function keyDeed(action: string, { name, display, scopes }: contract.ApiKey) {
  return { action, subject: name, detail: { key: display, scopes: scopes.join(' ') } }
}

export function keyRoutes(context: Context, keys: KeyCache): Route[] {
  const { db, clock } = context
  return [
    route({
      method: 'get',
      path: '/api/v1/keys',
      summary: 'List keys',
      rule: ADMIN,
      reply: contract.keyList,
      handle: async ({ caller }) => ({
        keys: await listKeys(db.prisma, caller.projectId, clock.now()),
      }),
    }),
    route({
      method: 'post',
      path: '/api/v1/keys',
      summary: 'Make a key',
      rule: ADMIN,
      body: contract.newKey,
      reply: contract.createdKey,
      audit: ({ reply }) => keyDeed('key.create', reply),
      handle: ({ caller, body }) => createKey(db.prisma, caller.projectId, body, clock.now()),
    }),
    route({
      method: 'post',
      path: '/api/v1/keys/:id/rotate',
      summary: 'Replace a key, ending the old one now or after an overlap',
      rule: ADMIN,
      params: byId,
      body: contract.keyRotation,
      reply: contract.createdKey,
      audit: ({ reply, body }) => ({
        action: 'key.rotate',
        subject: reply.name,
        detail: { key: reply.display, ...body },
      }),
      handle: ({ caller: { projectId }, params, body }) =>
        db.prisma
          .$transaction((tx) => rotateKey(tx, { projectId, ...params, ...body }, clock.now()))
          .finally(keys.clear),
    }),
    route({
      method: 'delete',
      path: '/api/v1/keys/:id',
      summary: 'Revoke a key',
      rule: ADMIN,
      params: byId,
      reply: contract.done,
      async handle({ caller, params }) {
        const key = await revokeKey(db.prisma, caller.projectId, params.id).finally(keys.clear)
        await recordDeed(context, caller, keyDeed('key.revoke', key))
        return DONE
      },
    }),
  ]
}
