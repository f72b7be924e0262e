import { LRUCache } from 'lru-cache'
import { HOUR_MS } from '../../../platform/clock.js'
import { saveLabel } from '../../labels/index.js'
import { traceKeyOf } from '../../traces/index.js'
import { again, IMPORTED, type Pull } from './entries.js'
import { readScorePage, type TheirScore } from './read-scores.js'
import { verdictOf } from './score-meaning.js'

/** One label for each author's annotations of a trace, unless somebody has labelled it here. */
export function labelFetcher() {
  // The outbox holds no text, so earlier pages wait here, and are read again after a restart.
  const earlierPages = new LRUCache<string, { judged: TheirScore[]; cursor: string }>({
    max: 100,
    ttl: HOUR_MS,
  })

  return async (pull: Pull, { traceId, cursor }: { traceId: string; cursor?: string }) => {
    const { prisma } = pull.context.db
    const traceKey = traceKeyOf(pull.projectId, traceId)
    const trace = await prisma.trace.findUnique({
      where: { key: traceKey },
      select: { text: true },
    })
    const labelledHere = await prisma.label.findFirst({
      where: { traceKey, withdrawn: false, NOT: { annotator: { startsWith: IMPORTED } } },
    })
    if (!trace || labelledHere) return undefined

    const kept = earlierPages.get(pull.entryId)
    const earlier = cursor && kept?.cursor === cursor ? kept : undefined
    const page = await readScorePage(pull.langfuse, { traceId, cursor: earlier?.cursor })
    const judged = [
      ...(earlier?.judged ?? []),
      ...page.scores.filter((score) => score.traceId === traceId && verdictOf(score)),
    ]
    earlierPages.delete(pull.entryId)
    if (!page.cursor) return saveLabels(pull, traceId, judged, trace.text === 'kept')
    earlierPages.set(pull.entryId, { judged, cursor: page.cursor })
    return again({ traceId, cursor: page.cursor })
  }
}

async function saveLabels(pull: Pull, traceId: string, scores: TheirScore[], keepsText: boolean) {
  const { context, projectId } = pull
  const judged = scores.toSorted((one, other) => one.changedAt - other.changedAt)
  const screen = await pull.screenFor(projectId)
  const storable = (text: unknown) =>
    typeof text === 'string' && keepsText ? screen.mask(text) : null

  for (const author of new Set(judged.map(({ authorUserId }) => authorUserId || null))) {
    const own = judged.filter(({ authorUserId }) => (authorUserId || null) === author)
    const worker = { projectId, annotator: IMPORTED + (author ?? 'api') }
    await saveLabel(context, worker, {
      traceId,
      verdict: own.some((score) => verdictOf(score) === 'fail') ? 'fail' : 'pass',
      note: storable(own.flatMap(({ comment }) => comment || []).join('\n')),
      correction: storable(own.findLast(({ dataType }) => dataType === 'CORRECTION')?.value),
    })
  }
}
