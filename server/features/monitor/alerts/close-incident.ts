import type { Incident, IncidentClosing } from '../../../contract/alerts.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import type { ProjectCaller } from '../../../platform/http/route.js'
import { readIncident } from './read-incidents.js'

export async function closeIncident(
  context: Context,
  caller: ProjectCaller,
  { id, caseId, reason }: IncidentClosing & { id: number },
): Promise<Incident> {
  const { prisma } = context.db
  const { projectId } = caller
  if (caseId && (await prisma.case.count({ where: { id: caseId, projectId } })) === 0) {
    throw new HttpProblem(422, 'unknown_case', `caseId: the project has no case ${caseId}`)
  }
  const { count } = await prisma.incident.updateMany({
    where: { id, projectId, closedAt: null },
    data: { closedAt: context.clock.now(), closedBy: actorOf(caller), caseId, reason },
  })
  const incident = await readIncident(context, { projectId, id }, 'en')
  if (count === 0) {
    const detail = `Incident ${id} was already closed by ${incident.closing?.by}`
    throw new HttpProblem(409, 'already_closed', detail)
  }
  context.realtime.changed(projectId, 'incidents')
  return incident
}
