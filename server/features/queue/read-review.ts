import type { ReviewView } from '../../contract/queue.js'
import type { Database } from '../../platform/database/types.js'
import { standingVotes } from '../events/index.js'
import { loadTurns, nextMessage } from '../signals/index.js'
import { readSignals, readTrace, traceKeyOf } from '../traces/index.js'
import { questionOf } from './questions.js'
import { readStanding } from './similar-items.js'

export async function readReview(
  { prisma, pool }: Database,
  projectId: number,
  traceId: string,
): Promise<ReviewView> {
  const key = traceKeyOf(projectId, traceId)
  // Asked together, they wait for a busy connection once.
  const [trace, [turn], asked, standing] = await Promise.all([
    readTrace(prisma, key),
    loadTurns(pool, [key], 0),
    prisma.question.findUnique({ where: { traceKey: key } }),
    readStanding(pool, key),
  ])
  const next = turn && nextMessage(turn)
  return {
    traceId: trace?.id ?? traceId,
    trace,
    signals: trace?.signals ?? (await readSignals(prisma, key)),
    ...standing,
    erased: !trace && (await prisma.tombstone.count({ where: { key } })) > 0,
    question: asked && questionOf(asked),
    votes: standingVotes(turn?.events ?? []),
    next: next
      ? { traceId: turn.next?.id ?? null, question: next.text, answer: turn.next?.answer ?? null }
      : null,
  }
}
