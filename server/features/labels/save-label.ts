import { isDeepStrictEqual } from 'node:util'
import type * as z from 'zod'
import type { Label, labelInput } from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { closeConversation, finishAssignments, lockForLabels, type Worker } from '../queue/index.js'
import { pinTraces, traceKeyOf, type PinnedTrace } from '../traces/index.js'
import {
  holdTaxonomy,
  readTaxonomy,
  requireCategories,
  survivorsOf,
  type Taxonomy,
} from './categories.js'
import { announceLabels, rejudge } from './judgment/rejudge.js'
import { readLabel } from './list-labels.js'
import { needsSecondAnnotator } from './second-opinions.js'
import { storedContent, writeRevisions, type Content, type Revision } from './write-revision.js'

type Input = z.output<typeof labelInput>
type Words = Omit<Input, 'traceId'>

/** Saves an annotator's label or its next revision. Saving the same words again adds nothing. */
export async function saveLabel(context: Context, worker: Worker, input: Input): Promise<Label> {
  const traceKey = traceKeyOf(worker.projectId, input.traceId)
  const saved = await saveLabels(context, worker, [input.traceId], input, async (tx) => {
    const where = { traceKey_annotator: { traceKey, annotator: worker.annotator } }
    const { id } = await tx.label.findUniqueOrThrow({ where, select: { id: true } })
    return readLabel(tx, id)
  })
  announceLabels(context, worker.projectId)
  return saved
}

/** Says the same of several traces, in one transaction and as many statements as for one. */
export async function saveLabels<Result>(
  context: Context,
  worker: Worker,
  traceIds: string[],
  words: Words,
  readBack: (tx: Models) => Promise<Result>,
): Promise<Result> {
  const { projectId, annotator } = worker
  const given = traceIds.map((traceId) => ({ traceId, traceKey: traceKeyOf(projectId, traceId) }))
  const keys = given.map(({ traceKey }) => traceKey)
  const needsSecond = new Set<string>()
  for (const key of keys) {
    if (await needsSecondAnnotator(context, projectId, key)) needsSecond.add(key)
  }
  const now = context.clock.now()

  return context.db.prisma.$transaction(async (tx) => {
    const pins = await pinTraces(tx, keys)
    await requireEvents(
      tx,
      given.filter(({ traceKey }) => !pins.has(traceKey)),
    )
    const traces = given.map(({ traceKey, traceId }) => ({
      traceKey,
      traceId: pins.get(traceKey)?.id ?? traceId,
    }))
    const conversations = await lockForLabels(tx, projectId, traces)
    const lanes = await finishAssignments(tx, worker, keys)
    for (const [traceKey, conversationKey] of conversations) {
      if (!words.closeConversation || !conversationKey) continue
      await closeConversation(tx, worker, { traceKey, conversationKey }, now)
    }

    await holdTaxonomy(tx, projectId)
    const taxonomy: Taxonomy = words.categoryIds?.length
      ? await readTaxonomy(tx, projectId)
      : new Map()
    const labels = await tx.label.findMany({ where: { traceKey: { in: keys }, annotator } })
    const revisions = traces.flatMap(({ traceKey, traceId }): Revision[] => {
      const pinned = pins.get(traceKey)
      const own = labels.find((label) => label.traceKey === traceKey)
      const standing = own?.withdrawn ? undefined : own
      const categoryIds = chooseCategories(taxonomy, words, standing?.categoryIds ?? [])
      const content = contentOf({ ...words, categoryIds })
      if (standing && isDeepStrictEqual(content, storedContent.parse(standing))) return []
      requireInTrace(content, pinned)
      const revision = {
        worker,
        traceKey,
        traceId,
        lane: lanes.get(traceKey) ?? null,
        own,
        content,
        judged: { pinned, conversationKey: conversations.get(traceKey) },
        needsSecond: standing ? undefined : needsSecond.has(traceKey) && Boolean(pinned),
        now,
      }
      return [revision]
    })
    await writeRevisions(tx, revisions)
    await rejudge(tx, projectId, keys)
    return readBack(tx)
  })
}

/** A trace that has not arrived can be labelled for its feedback. */
async function requireEvents(tx: Models, traces: { traceKey: string; traceId: string }[]) {
  if (traces.length === 0) return
  const where = { traceKey: { in: traces.map(({ traceKey }) => traceKey) } }
  const found = await tx.event.groupBy({ by: ['traceKey'], where })
  const unknown = traces.find(({ traceKey }) => !found.some((one) => one.traceKey === traceKey))
  if (!unknown) return
  throw new HttpProblem(404, 'not_found', `No trace or event has the id ${unknown.traceId}`)
}

/** A revised failure that does not mention categories keeps those that it had. */
function chooseCategories(taxonomy: Taxonomy, input: Words, earlier: string[]) {
  if (!input.categoryIds) return input.verdict === 'fail' ? earlier : []
  requireCategories(taxonomy, input.categoryIds)
  return survivorsOf(taxonomy, input.categoryIds).flatMap((survivor) => {
    // The ids from before a merge stay, so that undoing the merge finds them.
    const kept = earlier.filter((id) => taxonomy.get(id)?.id === survivor)
    return kept.length > 0 ? kept : [survivor]
  })
}

function contentOf(words: Words): Content {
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
