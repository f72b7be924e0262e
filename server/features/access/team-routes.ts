import * as z from 'zod'
import * as contract from '../../contract/access.js'
import { recordDeed } from '../../platform/audit.js'
import type { Context } from '../../platform/context.js'
import { route, type Route } from '../../platform/http/route.js'
import { createInvitation, listInvitations, revokeInvitation } from './invitations.js'
import { changeRole, listMembers, removeMember } from './members.js'
import { ADMIN, byId, DONE } from './route-parts.js'

const byUserId = z.object({ userId: z.string().regex(/^[\w-]{1,64}$/) })

export function teamRoutes(context: Context): Route[] {
  return [
    route({
      method: 'get',
      path: '/api/v1/members',
      summary: 'List members',
      rule: ADMIN,
      reply: contract.memberList,
      handle: async ({ caller }) => ({
        members: await listMembers(context.db.prisma, caller.projectId),
      }),
    }),
    route({
      method: 'patch',
      path: '/api/v1/members/:userId',
      summary: "Change a member's role",
      rule: ADMIN,
      params: byUserId,
      body: contract.memberChange,
      takesWas: true,
      reply: contract.done,
      async handle({ caller, params: { userId }, body, was }) {
        const subject = await changeRole(
          context,
          { projectId: caller.projectId, userId },
          body.role,
          was,
        )
        await recordDeed(context, caller, { action: 'member.role', subject, detail: body })
        return DONE
      },
    }),
    route({
      method: 'delete',
      path: '/api/v1/members/:userId',
      summary: 'Remove a member',
      rule: ADMIN,
      params: byUserId,
      reply: contract.done,
      async handle({ caller, params: { userId } }) {
        const subject = await removeMember(context, { projectId: caller.projectId, userId })
        await recordDeed(context, caller, { action: 'member.remove', subject })
        return DONE
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/invitations',
      summary: 'List the invitations that can still be used',
      rule: ADMIN,
      reply: contract.invitationList,
      handle: async ({ caller }) => ({
        invitations: await listInvitations(context, caller.projectId),
      }),
    }),
    route({
      method: 'post',
      path: '/api/v1/invitations',
      summary: 'Make an invitation link',
      rule: ADMIN,
      body: contract.newInvitation,
      reply: contract.createdInvitation,
      audit: ({ reply: { id, email, role } }) => ({
        action: 'invitation.create',
        subject: id,
        detail: { role, ...(email && { email }) },
      }),
      handle({ caller: { projectId, member }, body, request }) {
        const openedAt = URL.parse(request.get('origin') ?? '')?.origin
        const serverUrl = openedAt ?? `${request.protocol}://${request.host}`
        return createInvitation(context, serverUrl, { ...body, projectId, invitedBy: member?.id })
      },
    }),
    route({
      method: 'delete',
      path: '/api/v1/invitations/:id',
      summary: 'Revoke an invitation',
      rule: ADMIN,
      params: byId,
      reply: contract.done,
      audit: ({ params }) => ({ action: 'invitation.revoke', subject: params.id }),
      async handle({ caller, params }) {
        await revokeInvitation(context, caller.projectId, params.id)
        return DONE
      },
    }),
  ]
}
