import type { CaseContent } from '../../contract/cases.js'
import { highlight, toolCall, type ToolCall } from '../../contract/labels.js'
import type { Message } from '../../contract/messages.js'
import type { Models } from '../../platform/database/types.js'
import type { SettledJudgment } from '../labels/index.js'
import { currentVersion } from '../taxonomy/index.js'
import { pinTraces, readHistories, withoutReasoning, type PinnedTrace } from '../traces/index.js'
import { cutSteps } from './cut-steps.js'
import { flaggedCall, isSameCall } from './grading/tool-calls.js'
import { toReplayMessages } from './replay-messages.js'

/** The words of a judgment, and the label revision that pinned the text they are about. */
export type Source = Pick<
  SettledJudgment,
  | 'traceKey'
  | 'labelId'
  | 'labelRevision'
  | 'annotator'
  | 'verdict'
  | 'note'
  | 'correction'
  | 'correctCall'
  | 'highlights'
  | 'failingStep'
>

/** Each source's case, by its trace's key. One whose trace has not arrived has none. */
export async function buildCases(
  models: Models,
  projectId: number,
  sources: Source[],
): Promise<Map<string, CaseContent>> {
  if (sources.length === 0) return new Map()
  const traces = await readJudgedTraces(models, sources)
  const messageKeys = [...traces.values()].flatMap(messageKeysOf)
  const histories = await readHistories(models, [...new Set(messageKeys)])
  const taxonomyVersion = await currentVersion(models, projectId)

  const cases = new Map<string, CaseContent>()
  for (const source of sources) {
    const trace = traces.get(source.traceKey)
    if (!trace) continue
    const earlier = messageKeysOf(trace).flatMap((key) => histories.get(key) ?? [])
    cases.set(
      source.traceKey,
      toContent(source, trace, [...earlier, ...trace.earlierTurns], taxonomyVersion),
    )
  }
  return cases
}

/** The text that each label pinned, or the current trace where the label came before it. */
async function readJudgedTraces(models: Models, sources: Source[]) {
  const revisions = await models.$queryRaw<{ traceKey: string; pinned: PinnedTrace }[]>`
    SELECT label."traceKey", judged.pinned
    FROM unnest(${sources.map(({ labelId }) => labelId)}::int[], ${sources.map(({ labelRevision }) => labelRevision)}::int[])
      AS wanted(id, revision)
    JOIN "Label" label USING (id)
    JOIN "LabelRevision" judged ON (judged."labelId", judged.revision) = (wanted.id, wanted.revision)
    WHERE jsonb_typeof(judged.pinned) = 'object'`
  const pinned = new Map(revisions.map((row) => [row.traceKey, row.pinned]))
  const unpinned = sources.map(({ traceKey }) => traceKey).filter((key) => !pinned.has(key))
  return new Map([...pinned, ...(await pinTraces(models, unpinned))])
}

function messageKeysOf({ systemKey, historyKey }: PinnedTrace): string[] {
  return [systemKey, historyKey].filter((key) => key !== null)
}

function toContent(
  source: Source,
  trace: PinnedTrace,
  earlier: Message[],
  taxonomyVersion: number,
): CaseContent {
  const question: Message[] =
    trace.question === null ? [] : [{ role: 'user', content: trace.question }]
  const { rootInput } = trace.details
  const content: CaseContent = {
    verdict: source.verdict,
    input: toReplayMessages([...earlier, ...question]),
    ...(trace.details.prompt && { prompt: trace.details.prompt }),
    rootInput: rootInput === undefined ? null : withoutReasoning(rootInput),
    tools: trace.details.tools ?? null,
    ...cutSteps(trace.steps, source.verdict === 'fail' ? source.failingStep : null),
    answer: trace.answer,
    correction: source.correction,
    note: source.note,
    highlights: markedPassages(source, trace.answer ?? ''),
    checks: [],
    critical: false,
    categories: [],
    segments: trace.segments,
    origin: {
      traceId: trace.id,
      conversationId: trace.conversationId,
      model: trace.model,
      annotator: source.annotator,
      labelId: source.labelId,
      taxonomyVersion,
    },
  }
  const correctCall = correctCallOf(source)
  const flagged = flaggedCall(content)
  const correctsNothing = !correctCall || (flagged && isSameCall(flagged, correctCall))
  return correctsNothing ? content : { ...content, correctCall }
}

export function correctCallOf({ correctCall }: Pick<Source, 'correctCall'>): ToolCall | undefined {
  return correctCall === null ? undefined : toolCall.parse(correctCall)
}

export function markedPassages(source: Source, answer: string): string[] {
  const marks = highlight
    .array()
    .parse(source.highlights)
    .filter((mark) => mark.in === 'answer')
  const codePoints = marks.length > 0 ? Array.from(answer) : []
  return marks.map(({ start, end }) => codePoints.slice(start, end).join('')).filter(Boolean)
}
