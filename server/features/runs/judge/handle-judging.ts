import type { Context } from '../../../platform/context.js'
import { COMPARE, judgePair } from '../blind/judge-pairs.js'
import { JUDGE_MODEL } from './budget.js'
import { CALIBRATE, judgeLabel } from './calibrate.js'
import { draw, DRAW, SCORE } from './draw.js'
import { scoreTrace } from './score-trace.js'

const REQUESTS_A_MINUTE = 120

export function handleJudging(context: Context): void {
  const { outbox } = context
  outbox.handle(DRAW, draw.bind(null, context))
  outbox.handle(SCORE, scoreTrace.bind(null, context))
  outbox.handle(CALIBRATE, judgeLabel.bind(null, context))
  outbox.handle(COMPARE, judgePair.bind(null, context))
  outbox.limit(JUDGE_MODEL, () => Promise.resolve(REQUESTS_A_MINUTE))
}
