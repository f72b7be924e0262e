import { caseContent, type CaseContent } from '../../../contract/cases.js'
import type { LabelExportFormat, LabelExportPreview } from '../../../contract/datasets.js'
import { score, vote, type Score, type Vote } from '../../../contract/traces.js'
import { shortStep } from '../../../platform/database/short-step.js'
import type { Database, Models } from '../../../platform/database/types.js'
import { readEvents, standingVotes, type StoredEvent } from '../../events/index.js'
import { readSettled } from '../../labels/index.js'
import { buildCases } from '../build-cases.js'
import { csvTable } from './csv-table.js'
import { JUDGEMENT_COLUMNS, STEP_COLUMNS } from './csv.js'
import { jsonLine } from './json-line.js'

const LABELS_AT_ONCE = 50

type LabelRow = CaseContent & { vote: Omit<Vote, 'eventId'> | null; scores: Score[] }

const exportedVote = vote.omit({ eventId: true }).nullable()

const COLUMNS: Record<string, (row: LabelRow) => unknown> = {
  ...JUDGEMENT_COLUMNS,
  ...STEP_COLUMNS,
  vote: (row) => row.vote?.value,
  voteComment: (row) => row.vote?.comment,
  voteReasons: (row) => row.vote?.reasons,
  scores: (row) => row.scores,
}

export async function previewLabels(
  models: Models,
  projectId: number,
): Promise<LabelExportPreview> {
  const groups = await models.judgment.groupBy({
    by: ['state'],
    where: { projectId },
    _count: true,
  })
  const counts = new Map(groups.map(({ state, _count: count }) => [state, count]))
  return {
    labels: counts.get('settled') ?? 0,
    leftOut: { waiting: counts.get('waiting') ?? 0, disputed: counts.get('disputed') ?? 0 },
  }
}

/** Of several users' votes, a verified one comes first, and then the latest voter's. */
function voteOf(events: StoredEvent[] = []) {
  const votes = standingVotes(events)
  return exportedVote.parse(votes.findLast(({ verified }) => verified) ?? votes.at(-1) ?? null)
}

async function readFeedback({ prisma: models, pool }: Database, keys: string[]) {
  const events = await readEvents(pool, keys)
  const scores = new Map(keys.map((key): [string, Score[]] => [key, []]))
  const rows = await models.score.findMany({
    where: { traceKey: { in: keys } },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  })
  for (const row of rows) scores.get(row.traceKey)?.push(score.parse(row))
  return (key: string) => ({ vote: voteOf(events.get(key)), scores: scores.get(key) ?? [] })
}

/** The settled judgments, oldest first, each with the text that it judged. */
export async function* writeLabels(
  db: Database,
  projectId: number,
  format: LabelExportFormat,
): AsyncIterable<string> {
  const pages = readJudgements(db, projectId)
  if (format === 'csv') return yield* csvTable(COLUMNS, pages)
  for await (const page of pages) {
    yield page.map((row) => jsonLine({ ...row, checks: undefined, critical: undefined })).join('')
  }
}

async function* readJudgements(db: Database, projectId: number): AsyncIterable<LabelRow[]> {
  const models = db.prisma
  const categories = await models.category.findMany({
    where: { projectId },
    orderBy: { position: 'asc' },
  })
  let after = 0
  for (;;) {
    const where = { projectId, firstLabelId: { gt: after } }
    const judgments = await readSettled(models, where, LABELS_AT_ONCE)
    const last = judgments.at(-1)
    if (!last) return
    after = last.firstLabelId

    const judged = await shortStep(db.pool, () => buildCases(models, projectId, judgments))
    const feedbackOn = await readFeedback(
      db,
      judgments.map(({ traceKey }) => traceKey),
    )
    yield judgments.map(
      ({
        traceKey,
        labelId,
        verdict,
        note,
        correction,
        correctCall,
        traceId,
        annotator,
        categoryIds,
      }) => {
        const origin = { traceId, annotator, labelId }
        const content = judged.get(traceKey) ?? {
          verdict,
          input: [],
          note,
          correction,
          correctCall: correctCall ?? undefined,
          origin,
        }
        const row = caseContent.parse({
          ...content,
          categories: categories.filter((category) => categoryIds.includes(category.id)),
        })
        return { ...row, ...feedbackOn(traceKey) }
      },
    )
  }
}
