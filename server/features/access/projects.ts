import type { Me, Project, ProjectChange } from '../../contract/access.js'
import type { Was } from '../../contract/common.js'
import type { Models } from '../../platform/database/types.js'
import { lockEdits, refuseOverwrite } from '../../platform/http/overwrite.js'
import { createKey } from './keys.js'
import { normalizeOrigins } from './origins.js'

export const FIRST_PROJECT_NAME = 'My project'

const select = { id: true, name: true, origins: true }

interface ProjectPlan {
  name: string
  origins?: string[]
  publicKey?: string
  adminId?: string
}

/** A project starts with a public key, so that its embed snippet works at once. */
export async function createProject(tx: Models, plan: ProjectPlan, now: Date): Promise<Project> {
  const { name, origins = [], publicKey: key, adminId } = plan
  const project = await tx.project.create({ data: { name, origins, createdAt: now }, select })
  await createKey(tx, project.id, { kind: 'public', name: 'Widget', scopes: [], key }, now)
  if (adminId) {
    await tx.member.create({ data: { projectId: project.id, userId: adminId, role: 'admin' } })
  }
  return project
}

export function readProject(models: Models, id: number): Promise<Project> {
  return models.project.findUniqueOrThrow({ where: { id }, select })
}

export async function changeProject(
  tx: Models,
  id: number,
  change: ProjectChange,
  was?: Was,
): Promise<Project> {
  const origins = change.origins && normalizeOrigins(change.origins)
  const data = { name: change.name, origins }
  await lockEdits(tx, 'project', id)
  refuseOverwrite(was, await readProject(tx, id), data)
  return tx.project.update({ where: { id }, data, select })
}

export async function projectsOf(models: Models, userId: string): Promise<Me['projects']> {
  const memberships = await models.member.findMany({
    where: { userId },
    select: { role: true, project: { select: { id: true, name: true } } },
    orderBy: { projectId: 'asc' },
  })
  return memberships.map(({ project, role }) => ({ id: project.id, name: project.name, role }))
}
