import type { Context } from '../../../platform/context.js'
import type { Entry, Outcome } from '../../../platform/outbox/index.js'
import { pinTraces, writeJudgeScore } from '../../traces/index.js'
import { askJudge } from './ask-judge.js'
import { IS_LIVE } from './read-candidates.js'
import { readJudging } from './settings.js'

interface Drawn {
  judgeId: string
  traceKey: string
  probability: number
  tries?: number
}

export async function scoreTrace(context: Context, entry: Entry<Drawn>): Promise<Outcome> {
  const { db, clock } = context
  const { judgeId, traceKey, probability } = entry.payload
  const { enabled, model, dailyBudget } = await readJudging(context, entry.projectId)
  const version = await db.prisma.judgeVersion.findFirst({
    where: { judgeId, judge: { live: true } },
    orderBy: { number: 'desc' },
    include: { judge: true },
  })
  if (!enabled || !model || !version) return
  // The trace may have been replaced, or have lost its text, since it was drawn.
  const { rows } = await db.pool.query(`SELECT FROM "Trace" trace WHERE key = $1 AND ${IS_LIVE}`, [
    traceKey,
  ])
  const trace = (await pinTraces(db.prisma, [traceKey])).get(traceKey)
  if (rows.length === 0 || !trace) return

  return askJudge(context, entry, {
    version,
    model,
    trace,
    dailyBudget,
    async settle(result) {
      if (!result) return
      const score = {
        traceKey,
        name: version.judge.scoreName,
        value: result.score,
        comment: result.reason,
        samplingRate: probability,
        judge: `v${version.number} ${model}`,
      }
      await writeJudgeScore(db.pool, score, clock.now())
    },
  })
}
