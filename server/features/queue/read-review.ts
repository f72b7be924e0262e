import type { ReviewView } from '../../contract/queue.js'
import type { Database } from '../../platform/database/types.js'
import { standingVotes } from '../events/index.js'
import { loadTurns, nextMessage } from '../signals/index.js'
import { readSignals, readTrace, traceKeyOf } from '../traces/index.js'
import { readQuestion } from './questions.js'
import { readStanding, type Reach } from './similar-items.js'

export async function readReview(
  { prisma, pool }: Database,
  projectId: number,
  traceId: string,
  reach: Reach,
): Promise<ReviewView> {
  const key = traceKeyOf(projectId, traceId)
  // Asked together, they wait for a busy connection once.
  const [trace, [turn], question, standing] = await Promise.all([
    readTrace(prisma, key),
    loadTurns(pool, [key], 0),
    readQuestion(pool, key),
    readStanding(pool, key, reach),
  ])
  const next = turn && nextMessage(turn)
  return {
    traceId: trace?.id ?? traceId,
    trace,
    signals: trace?.signals ?? (await readSignals(prisma, key)),
    ...standing,
    erased: !trace && (await prisma.tombstone.count({ where: { key } })) > 0,
    question,
    votes: standingVotes(turn?.events ?? []),
    next: next
      ? { traceId: turn.next?.id ?? null, question: next.text, answer: turn.next?.answer ?? null }
      : null,
  }
}
