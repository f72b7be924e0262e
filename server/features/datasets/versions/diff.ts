import type { Case } from '../../../contract/cases.js'
import type { DatasetDiff } from '../../../contract/dataset-versions.js'
import type { Context } from '../../../platform/context.js'
import type { Models } from '../../../platform/database/types.js'
import { lastQuestion } from '../../../platform/text/last-question.js'
import { casePages, differingFrom } from './case-pages.js'
import { fieldChanges } from './field-changes.js'
import { findVersionId } from './find-version.js'

const MOST_LISTED = 200
const MOST_VALUE_BYTES = 512 * 1024
const LONGEST_QUESTION = 200

/** With no `to`, it compares with the working set. */
export async function diffVersions(
  context: Context,
  datasetId: number,
  { from, to }: { from: number; to?: number },
): Promise<DatasetDiff> {
  const { db } = context
  const fromId = await findVersionId(db.prisma, datasetId, from)
  const toId = to && (await findVersionId(db.prisma, datasetId, to))
  const diff: DatasetDiff = { added: 0, removed: 0, changed: 0, cases: [] }
  let valueBytes = 0

  async function record(change: DatasetDiff['cases'][number]['change'], evalCase: Case) {
    diff[change] += 1
    if (diff.cases.length === MOST_LISTED) return
    const values = change === 'changed' ? await changesSince(db.prisma, fromId, evalCase) : []
    valueBytes += Buffer.byteLength(JSON.stringify(values))
    diff.cases.push({
      id: evalCase.id,
      change,
      question: questionOf(evalCase),
      fields: values.map(({ field }) => field),
      values: values.length > 0 && valueBytes <= MOST_VALUE_BYTES ? values : undefined,
    })
  }

  const kept = new Set<string>()
  for await (const page of casePages(context, datasetId, toId)) {
    for (const { id } of page) kept.add(id)
    for (const { evalCase, isNew } of await differingFrom(db.pool, fromId, page)) {
      await record(isNew ? 'added' : 'changed', evalCase)
    }
  }
  for await (const page of casePages(context, datasetId, fromId)) {
    for (const evalCase of page) if (!kept.has(evalCase.id)) await record('removed', evalCase)
  }
  return diff
}

async function changesSince(models: Models, versionId: number, after: Case) {
  const frozen = await models.frozenCase.findMany({ where: { versionId, caseId: after.id } })
  const before = JSON.parse(frozen[0]?.json ?? '{}') as Record<string, unknown>
  return fieldChanges(before, after)
}

function questionOf({ input }: Case): string {
  const question = lastQuestion(input) ?? ''
  return Array.from(question).slice(0, LONGEST_QUESTION).join('')
}
