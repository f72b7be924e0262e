import { caseContent, type CaseContent } from '../../../contract/cases.js'
import type { LabelExportFormat } from '../../../contract/datasets.js'
import type { Models } from '../../../platform/database/types.js'
import { readSettled } from '../../labels/index.js'
import { buildCases } from '../build-cases.js'
import { csvTable } from './csv-table.js'
import { JUDGEMENT_COLUMNS } from './csv.js'
import { jsonLine } from './json-line.js'

const LABELS_AT_ONCE = 200

/** The settled judgments, oldest first, each with the text that it judged. */
export async function* writeLabels(
  models: Models,
  projectId: number,
  format: LabelExportFormat,
): AsyncIterable<string> {
  const pages = readJudgements(models, projectId)
  if (format === 'csv') return yield* csvTable(JUDGEMENT_COLUMNS, pages)
  for await (const page of pages) {
    yield page.map((row) => jsonLine({ ...row, checks: undefined, critical: undefined })).join('')
  }
}

async function* readJudgements(models: Models, projectId: number): AsyncIterable<CaseContent[]> {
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

    const judged = await buildCases(models, projectId, judgments)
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
        return caseContent.parse({
          ...content,
          categories: categories.filter((category) => categoryIds.includes(category.id)),
        })
      },
    )
  }
}
