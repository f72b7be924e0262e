import {
  incidentId,
  symptoms,
  type Incident,
  type IncidentPage,
  type IncidentQuery,
} from '../../../contract/alerts.js'
import { explanation, type Language } from '../../../contract/monitor.js'
import type { Incident as Row } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { sentenceOf } from '../explain/sentence.js'

export interface IncidentAddress {
  projectId: number
  id: number
}

async function presenterOf({ db }: Context, rows: Row[], language: Language) {
  const cases = await db.prisma.case.findMany({
    where: { id: { in: rows.flatMap(({ caseId }) => caseId ?? []) } },
    select: { id: true, dataset: { select: { name: true } } },
  })
  const datasets = new Map(cases.map(({ id, dataset }) => [id, dataset.name]))

  return ({ caseId, closedAt, ...row }: Row): Incident => {
    const explained = explanation.parse(row.explanation)
    return {
      id: row.id,
      openedAt: row.openedAt.toISOString(),
      ongoing: row.ongoing,
      symptoms: symptoms.parse(row.symptoms),
      explanation: { ...explained, sentence: sentenceOf(explained, language) },
      closing: closedAt && {
        at: closedAt.toISOString(),
        by: row.closedBy ?? '',
        reason: row.reason,
        case: caseId === null ? null : { id: caseId, dataset: datasets.get(caseId) ?? null },
      },
    }
  }
}

export async function readIncident(
  context: Context,
  address: IncidentAddress,
  language: Language,
): Promise<Incident> {
  const row = await context.db.prisma.incident.findFirst({ where: address })
  if (!row) throw new HttpProblem(404, 'not_found', `There is no incident ${address.id}`)
  const present = await presenterOf(context, [row], language)
  return present(row)
}

export async function listIncidents(
  context: Context,
  projectId: number,
  { status, language, limit, cursor }: IncidentQuery,
): Promise<IncidentPage> {
  const { incident } = context.db.prisma
  const found = await incident.findMany({
    where: {
      projectId,
      closedAt: status === 'open' ? null : { not: null },
      id: { lt: readCursor(incidentId, cursor) },
    },
    orderBy: { id: 'desc' },
    take: limit + 1,
  })
  const { rows, nextCursor } = pageOf(found, limit, ({ id }) => id)
  const open = await incident.count({ where: { projectId, closedAt: null } })
  const present = await presenterOf(context, rows, language)
  return { items: rows.map(present), nextCursor, open }
}
