import type { BlindComparison, WinRate } from '../../../contract/blind.js'
import type { Preference } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { wilson } from '../../../platform/statistics/wilson.js'
import { readToday } from '../judge/budget.js'
import { readJudging } from '../judge/settings.js'
import { FAILED, JUDGE } from './judge-pairs.js'
import { listPairs, type Match } from './pairs.js'

const TIE = 0.5

const meanOf = (scores: number[]) => scores.reduce((sum, score) => sum + score, 0) / scores.length

/** Takes one score for each case. Ties only lessen the spread, so the interval errs wide. */
function winRateOf(scores: number[]): WinRate {
  return {
    wins: scores.filter((score) => score > TIE).length,
    ties: scores.filter((score) => score === TIE).length,
    losses: scores.filter((score) => score < TIE).length,
    share: scores.length > 0 ? wilson(meanOf(scores), scores.length) : null,
  }
}

/** For each case, the candidate's score from each choice that was made. */
function scoresByCase(rows: Preference[], candidateId: number): number[][] {
  const scores = new Map<number, number[]>()
  for (const { choice, swapped, olderRunId, newerRunId, olderPosition } of rows) {
    if (choice === null || choice === FAILED) continue
    const isLeft = candidateId === (swapped ? newerRunId : olderRunId)
    const score = choice === 'tie' ? TIE : Number(isLeft === (choice === 'left'))
    scores.set(olderPosition, [...(scores.get(olderPosition) ?? []), score])
  }
  return [...scores.values()]
}

export async function readWinRates(context: Context, match: Match): Promise<BlindComparison> {
  const { projectId, candidateId } = match
  const { pairs, leftOut } = await listPairs(context.db, match)
  const rows = await context.db.prisma.preference.findMany({ where: match.runs })
  const byPeople = rows.filter(({ rater }) => rater !== JUDGE)
  const byJudge = rows.filter(({ rater }) => rater === JUDGE)

  const bothOrders = scoresByCase(byJudge, candidateId).filter(({ length }) => length === 2)
  const agrees = ([one, other]: number[]) => one === other
  const { enabled, model, dailyBudget } = await readJudging(context, projectId)
  const standing = byJudge.filter((row) => row.model === model && row.choice !== FAILED)
  return {
    pairs: pairs.length,
    ...leftOut,
    people: {
      ...winRateOf(scoresByCase(byPeople, candidateId).map(meanOf)),
      raters: new Set(byPeople.map(({ rater }) => rater)).size,
    },
    judge: {
      ...winRateOf(bothOrders.map((scores) => (agrees(scores) ? meanOf(scores) : TIE))),
      model: byJudge[0]?.model ?? null,
      inconsistent: bothOrders.filter((scores) => !agrees(scores)).length,
      available: enabled && Boolean(model),
      calls: 2 * pairs.length - standing.length,
      budgetLeft: Math.max(0, dailyBudget - (await readToday(context, projectId)).requests),
      waiting: byJudge.filter(({ choice }) => choice === null).length,
      failed: byJudge.filter(({ choice }) => choice === FAILED).length,
      error: byJudge.find(({ error }) => error)?.error ?? null,
    },
  }
}
