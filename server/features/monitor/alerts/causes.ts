import { symptoms, type Symptom } from '../../../contract/alerts.js'
import { HOUR_MS } from '../../../platform/clock.js'
import type { Models } from '../../../platform/database/types.js'
import type { Cause, Change } from './detector/detect.js'
import { WATCHED_RATES } from './read-history.js'

export const timeOf = (hour: number): Date => new Date(hour * HOUR_MS)
const hourOf = (time: string | Date) => new Date(time).getTime() / HOUR_MS

export function symptomOf({ watched, cell, from, to, usualRate, rate, count }: Change): Symptom {
  const window = { from: timeOf(from).toISOString(), to: timeOf(to).toISOString() }
  return { metric: watched.metric, segments: cell, usualRate, rate, ...window, count }
}

function changeOf({ metric, segments, from, to, ...figures }: Symptom): Change | [] {
  const watched = WATCHED_RATES.find((rate) => rate.metric === metric)
  return watched ? { watched, cell: segments, from: hourOf(from), to: hourOf(to), ...figures } : []
}

/** Closed incidents count too: closing one does not end its cause. */
export async function readOngoingCauses(
  prisma: Models,
  projectId: number,
): Promise<(Cause & { id: number })[]> {
  const rows = await prisma.incident.findMany({
    where: { projectId, ongoing: true },
    select: { id: true, symptoms: true, seenAt: true },
    orderBy: { id: 'desc' },
  })
  return rows.flatMap((row) => {
    const [first, ...others] = symptoms.parse(row.symptoms).flatMap(changeOf)
    return first ? { id: row.id, changes: [first, ...others], seen: hourOf(row.seenAt) } : []
  })
}
