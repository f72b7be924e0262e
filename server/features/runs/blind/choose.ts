import { createHmac } from 'node:crypto'
import type { BlindChoice, NextPair } from '../../../contract/blind.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { datasetsOf } from '../store/read-results.js'
import { listPairs, readSides, type Match, type Pair } from './pairs.js'

/** Keyed, so that the sides survive a reload and still cannot be worked out. */
function isSwapped({ secrets }: Context, { runs }: Match, rater: string, caseId: string): boolean {
  const subject = JSON.stringify([runs.olderRunId, runs.newerRunId, rater, caseId])
  const digest = createHmac('sha256', secrets.keyFor('blind-sides')).update(subject).digest()
  return digest.readUInt8() % 2 === 1
}

async function nextOf(context: Context, match: Match, rater: string, pairs: Pair[]) {
  const { prisma } = context.db
  const chosen = await prisma.preference.findMany({
    where: { ...match.runs, rater },
    select: { olderPosition: true },
    orderBy: { id: 'desc' },
  })
  const done = new Set(chosen.map(({ olderPosition }) => olderPosition))
  const open = pairs.filter(({ olderPosition }) => !done.has(olderPosition))
  const last = pairs.find(({ olderPosition }) => olderPosition === chosen[0]?.olderPosition)
  const progress = {
    done: pairs.length - open.length,
    total: pairs.length,
    last: last?.caseId ?? null,
  }
  for (const pair of open) {
    const swapped = isSwapped(context, match, rater, pair.caseId)
    const sides = await readSides(prisma, { ...match.runs, ...pair, swapped })
    if (!sides) continue
    const datasets = await datasetsOf(prisma, match.projectId, [pair.caseId])
    return { ...progress, pair: { ...sides, dataset: datasets.get(pair.caseId) ?? null } }
  }
  return { ...progress, pair: null }
}

export async function readNext(context: Context, match: Match, rater: string): Promise<NextPair> {
  return nextOf(context, match, rater, (await listPairs(context.db, match)).pairs)
}

export async function choose(
  context: Context,
  match: Match,
  rater: string,
  { caseId, choice }: BlindChoice,
): Promise<NextPair> {
  const { db, realtime } = context
  const { pairs } = await listPairs(db, match)
  const pair = pairs.find((one) => one.caseId === caseId)
  if (!pair) {
    const detail = `These runs hold no two different answers to the case ${caseId}.`
    throw new HttpProblem(404, 'pair_not_found', detail)
  }
  const { olderPosition, newerPosition } = pair
  const key = { ...match.runs, olderPosition, rater }
  if (choice === null) {
    await db.prisma.preference.deleteMany({ where: key })
  } else {
    const shown = { ...key, swapped: isSwapped(context, match, rater, caseId) }
    await db.prisma.preference.upsert({
      where: { olderRunId_olderPosition_newerRunId_rater_swapped: shown },
      create: { ...shown, newerPosition, choice },
      update: { choice },
    })
  }
  realtime.changed(match.projectId, 'runs')
  return nextOf(context, match, rater, pairs)
}
