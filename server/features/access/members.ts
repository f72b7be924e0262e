import type { Member, Role } from '../../contract/access.js'
import type { Was } from '../../contract/common.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { refuseOverwrite } from '../../platform/http/overwrite.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { lockAccess } from './lock.js'

interface Membership {
  projectId: number
  userId: string
}

export async function roleOf(models: Models, membership: Membership): Promise<Role | undefined> {
  const member = await models.member.findUnique({ where: { projectId_userId: membership } })
  return member?.role
}

export async function listMembers(models: Models, projectId: number): Promise<Member[]> {
  const rows = await models.member.findMany({
    where: { projectId },
    include: { user: true },
    orderBy: { user: { name: 'asc' } },
  })
  return rows.map(({ user, role }) => ({ id: user.id, name: user.name, email: user.email, role }))
}

export function changeRole(
  context: Context,
  membership: Membership,
  role: Role,
  was?: Was,
): Promise<string> {
  return changeMembership(context, membership, async (tx) => {
    const stored = await roleOf(tx, membership)
    if (stored) refuseOverwrite(was, { role: stored }, { role })
    return tx.member.updateMany({ where: membership, data: { role } })
  })
}

export function removeMember(context: Context, membership: Membership): Promise<string> {
  return changeMembership(context, membership, (tx) => tx.member.deleteMany({ where: membership }))
}

/** Returns the member's email. */
async function changeMembership(
  { db, realtime }: Context,
  { projectId, userId }: Membership,
  change: (tx: Models) => Promise<{ count: number }>,
): Promise<string> {
  const { email } = await db.prisma.$transaction(async (tx) => {
    await lockAccess(tx)
    const { count } = await change(tx)
    if (count === 0) throw new HttpProblem(404, 'not_found', 'This project has no such member.')
    if ((await tx.member.count({ where: { projectId, role: 'admin' } })) === 0) {
      const detail = 'A project needs an admin. Make someone else an admin first.'
      throw new HttpProblem(409, 'last_admin', detail)
    }
    // A former admin could otherwise come back through a link of their own.
    if ((await roleOf(tx, { projectId, userId })) !== 'admin') {
      await tx.invitation.deleteMany({ where: { projectId, invitedBy: userId } })
    }
    return tx.user.findUniqueOrThrow({ where: { id: userId } })
  })
  realtime.disconnectMember(projectId, userId)
  return email
}
