import { LONGEST_COMMENT } from '../../../contract/common.js'
import type { ScoreInput } from '../../../contract/traces.js'
import { rowKey } from '../../../platform/database/row-key.js'
import { cut } from '../../../platform/text/cut.js'
import { screenScore, traceKeyOf, writeScores } from '../../traces/index.js'
import { again, askNext, IMPORTED, traceWish, type Pull, type Window } from './entries.js'
import { worthFetching } from './held-traces.js'
import { readScorePage, type TheirScore } from './read-scores.js'
import { verdictOf, voteOf } from './score-meaning.js'

/** Thumbs become votes, verdicts and corrections become labels, and the rest stay scores. */
export async function fetchScores(pull: Pull, window: Window) {
  const { context, projectId } = pull
  const { scores, cursor } = await readScorePage(pull.langfuse, window)
  const votes = scores.flatMap((score, index) => voteEvent(projectId, score, index) ?? [])
  await pull.storeEvents({ projectId }, votes)

  const screen = await pull.screenFor(projectId)
  const plain = scores
    .filter((score) => !voteOf(score) && score.dataType !== 'CORRECTION')
    .map((score) => screenScore(scoreOf(score), screen))
  await writeScores(context.db.pool, projectId, plain, context.clock.now())
  context.jobs.wake()

  const voted = await worthFetching(
    pull,
    votes.map(({ event }) => event.traceId),
  )
  const annotated = scores.filter(verdictOf).map(({ traceId }) => traceId)
  await askNext(pull, [
    ...voted.map((traceId) => traceWish(projectId, { traceId, reason: 'feedback' }, 'background')),
    ...annotated.map((traceId) =>
      traceWish(projectId, { traceId, reason: 'annotation' }, 'background'),
    ),
  ])
  return cursor ? again({ ...window, cursor }) : undefined
}

function voteEvent(projectId: number, score: TheirScore, index: number) {
  const value = voteOf(score)
  if (!value) return undefined
  const { traceId, changedAt, comment } = score
  const voter = IMPORTED + rowKey(score.id)
  const event = {
    type: 'vote' as const,
    id: `${voter}:${changedAt}`,
    traceId,
    conversationId: undefined,
    voter,
    revision: changedAt,
    value,
    comment: comment && cut(comment, LONGEST_COMMENT),
  }
  return { index, traceKey: traceKeyOf(projectId, traceId), event, verified: true }
}

function scoreOf({ id, traceId, name, value, dataType, comment }: TheirScore): ScoreInput {
  const isProse = typeof value === 'string' && (dataType === 'TEXT' || value.length > 256)
  const words = [isProse && value, comment].filter(Boolean).join('\n\n')
  return {
    id: cut(id, 256),
    traceId,
    name: cut(name, 120),
    value: isProse ? null : value,
    comment: cut(words, LONGEST_COMMENT) || null,
  }
}
