import { isDeepStrictEqual } from 'node:util'
import type * as z from 'zod'
import type { Label, labelInput } from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { closeConversation, finishAssignment, lockItem, type Worker } from '../queue/index.js'
import { pinTraces, traceKeyOf, type PinnedTrace } from '../traces/index.js'
import { holdTaxonomy, readTaxonomy, requireCategories, survivorsOf } from './categories.js'
import { announceLabels, rejudge } from './judgment/rejudge.js'
import { findOwnLabel, readLabel } from './list-labels.js'
import { needsSecondAnnotator } from './second-opinions.js'
import { storedContent, writeRevision, type Content } from './write-revision.js'

type Input = z.output<typeof labelInput>

/** Saves an annotator's label or its next revision. Saving the same words again adds nothing. */
export async function saveLabel(context: Context, worker: Worker, input: Input): Promise<Label> {
  const { projectId } = worker
  const traceKey = traceKeyOf(projectId, input.traceId)
  const needsSecond = await needsSecondAnnotator(context, projectId, traceKey)
  const now = context.clock.now()

  const saved = await context.db.prisma.$transaction(async (tx) => {
    const pinned = (await pinTraces(tx, [traceKey])).get(traceKey)
    if (!pinned && !(await tx.event.findFirst({ where: { traceKey } }))) {
      throw new HttpProblem(404, 'not_found', `No trace or event has the id ${input.traceId}`)
    }
    const traceId = pinned?.id ?? input.traceId
    const { conversationKey } = await lockItem(tx, projectId, { traceKey, traceId })
    const lane = await finishAssignment(tx, worker, traceKey)
    if (input.closeConversation && conversationKey) {
      await closeConversation(tx, worker, { traceKey, conversationKey }, now)
    }

    await holdTaxonomy(tx, projectId)
    const own = await findOwnLabel(tx, traceKey, worker.annotator)
    const standing = own?.withdrawn ? undefined : own
    const categoryIds = await chooseCategories(tx, projectId, input, standing?.categoryIds ?? [])
    const content = contentOf({ ...input, categoryIds })
    let labelId = standing?.id
    if (!labelId || !isDeepStrictEqual(content, storedContent.parse(standing))) {
      requireInTrace(content, pinned)
      labelId = await writeRevision(tx, {
        worker,
        traceKey,
        traceId,
        lane,
        own,
        content,
        judged: { pinned, conversationKey },
        needsSecond: standing ? undefined : needsSecond && Boolean(pinned),
        now,
      })
    }
    await rejudge(tx, projectId, [traceKey])
    return readLabel(tx, labelId)
  })
  announceLabels(context, projectId)
  return saved
}

/** A revised failure that does not mention categories keeps those that it had. */
async function chooseCategories(tx: Models, projectId: number, input: Input, earlier: string[]) {
  if (!input.categoryIds) return input.verdict === 'fail' ? earlier : []
  if (input.categoryIds.length === 0) return []
  const taxonomy = await readTaxonomy(tx, projectId)
  requireCategories(taxonomy, input.categoryIds)
  return survivorsOf(taxonomy, input.categoryIds).flatMap((survivor) => {
    // The ids from before a merge stay, so that undoing the merge finds them.
    const kept = earlier.filter((id) => taxonomy.get(id)?.id === survivor)
    return kept.length > 0 ? kept : [survivor]
  })
}

function contentOf(words: Input): Content {
  if (words.correctCall && words.verdict === 'pass') {
    throw new HttpProblem(400, 'invalid', 'correctCall: only a failure has a call to correct')
  }
  return {
    verdict: words.verdict,
    note: words.note || null,
    correction: words.correction || null,
    correctCall: words.correctCall ?? null,
    categoryIds: (words.categoryIds ?? []).toSorted(),
    highlights: words.highlights ?? [],
    failingStep: words.failingStep ?? null,
  }
}

function requireInTrace({ highlights, failingStep }: Content, trace: PinnedTrace | undefined) {
  for (const [index, { in: place, end }] of highlights.entries()) {
    const length = Array.from(trace?.[place] ?? '').length
    if (end <= length) continue
    const detail = `highlights[${index}]: ends at ${end}, but the ${place} has ${length} code points`
    throw new HttpProblem(422, 'outside_trace', detail)
  }
  if (failingStep !== null && !trace?.steps[failingStep]) {
    throw new HttpProblem(422, 'outside_trace', `failingStep: the trace has no step ${failingStep}`)
  }
}
