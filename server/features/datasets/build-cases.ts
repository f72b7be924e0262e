import type { CaseContent } from '../../contract/cases.js'
import { highlight } from '../../contract/labels.js'
import type { Message } from '../../contract/messages.js'
import type { Models } from '../../platform/database/types.js'
import type { SettledJudgment as Label } from '../labels/index.js'
import { currentVersion } from '../taxonomy/index.js'
import { pinTraces, readHistories, type PinnedTrace } from '../traces/index.js'
import { toReplayMessages } from './replay-messages.js'

/** Each label's case, by label id. A label whose trace has not arrived has none. */
export async function buildCases(
  models: Models,
  projectId: number,
  labels: Label[],
): Promise<Map<number, CaseContent>> {
  const traces = await readJudgedTraces(models, labels)
  const messageKeys = [...traces.values()].flatMap(messageKeysOf)
  const histories = await readHistories(models, [...new Set(messageKeys)])
  const taxonomyVersion = await currentVersion(models, projectId)

  const cases = new Map<number, CaseContent>()
  for (const label of labels) {
    const trace = traces.get(label.traceKey)
    if (!trace) continue
    const earlier = messageKeysOf(trace).flatMap((key) => histories.get(key) ?? [])
    cases.set(
      label.labelId,
      toContent(label, trace, [...earlier, ...trace.earlierTurns], taxonomyVersion),
    )
  }
  return cases
}

/** The text that each label pinned, or the current trace where the label came before it. */
async function readJudgedTraces(models: Models, labels: Label[]) {
  const revisions = await models.$queryRaw<{ traceKey: string; pinned: PinnedTrace }[]>`
    SELECT label."traceKey", judged.pinned
    FROM unnest(${labels.map(({ labelId }) => labelId)}::int[], ${labels.map(({ labelRevision }) => labelRevision)}::int[])
      AS wanted(id, revision)
    JOIN "Label" label USING (id)
    JOIN "LabelRevision" judged ON (judged."labelId", judged.revision) = (wanted.id, wanted.revision)
    WHERE jsonb_typeof(judged.pinned) = 'object'`
  const pinned = new Map(revisions.map((row) => [row.traceKey, row.pinned]))
  const unpinned = labels.map(({ traceKey }) => traceKey).filter((key) => !pinned.has(key))
  return new Map([...pinned, ...(await pinTraces(models, unpinned))])
}

function messageKeysOf({ systemKey, historyKey }: PinnedTrace): string[] {
  return [systemKey, historyKey].filter((key) => key !== null)
}

function toContent(
  label: Label,
  trace: PinnedTrace,
  earlier: Message[],
  taxonomyVersion: number,
): CaseContent {
  const question: Message[] =
    trace.question === null ? [] : [{ role: 'user', content: trace.question }]
  const tools = trace.steps.filter(
    ({ kind, documents }) => kind === 'tool' || (kind === 'retrieval' && !documents?.length),
  )
  return {
    verdict: label.verdict,
    input: toReplayMessages([...earlier, ...question]),
    rootInput: trace.details.rootInput ?? null,
    tools: trace.details.tools ?? null,
    toolResults: tools.map((step) => ({
      name: step.name,
      arguments: step.input ?? null,
      result: step.output ?? null,
      error: step.error ?? null,
    })),
    documents: trace.steps.flatMap((step) => step.documents ?? []),
    answer: trace.answer,
    correction: label.correction,
    note: label.note,
    highlights: markedPassages(label, trace.answer ?? ''),
    checks: [],
    critical: false,
    categories: [],
    segments: trace.segments,
    origin: {
      traceId: trace.id,
      conversationId: trace.conversationId,
      model: trace.model,
      annotator: label.annotator,
      labelId: label.labelId,
      taxonomyVersion,
    },
  }
}

function markedPassages(label: Label, answer: string): string[] {
  const marks = highlight
    .array()
    .parse(label.highlights)
    .filter((mark) => mark.in === 'answer')
  const codePoints = marks.length > 0 ? Array.from(answer) : []
  return marks.map(({ start, end }) => codePoints.slice(start, end).join('')).filter(Boolean)
}
