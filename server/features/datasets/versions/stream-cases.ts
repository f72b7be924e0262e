import type { Case } from '../../../contract/cases.js'
import type { CaseSelection } from '../../../contract/dataset-versions.js'
import type { Context } from '../../../platform/context.js'
import { findDatasetId, type DatasetAddress } from '../datasets.js'
import { withLatestGrades } from '../grades.js'
import { casePages, differingFrom } from './case-pages.js'
import { findVersionId } from './find-version.js'

type LeftOut = Record<'onHold' | 'split' | 'since', number>

/**
 * Refuses an unknown dataset or version at once. Each call of the result reads from the start, and
 * counts in `leftOut` the cases that it passes over.
 */
export async function selectCases(
  context: Context,
  address: DatasetAddress,
  { version, since, split, grades }: CaseSelection,
): Promise<(leftOut?: LeftOut) => AsyncIterable<Case[]>> {
  const { db } = context
  const datasetId = await findDatasetId(db.prisma, address)
  const versionId = version && (await findVersionId(db.prisma, datasetId, version))
  const sinceId = since && (await findVersionId(db.prisma, datasetId, since))

  return async function* (leftOut = { onHold: 0, split: 0, since: 0 }) {
    for await (const page of casePages(context, datasetId, versionId, leftOut)) {
      let cases = split ? page.filter((evalCase) => evalCase.split === split) : page
      leftOut.split += page.length - cases.length
      if (sinceId) {
        const differing = await differingFrom(db.pool, sinceId, cases)
        leftOut.since += cases.length - differing.length
        cases = differing.map(({ evalCase }) => evalCase)
      }
      if (versionId && grades !== 'frozen') cases = await withLatestGrades(context, cases)
      if (cases.length > 0) yield cases
    }
  }
}

/** Pages of cases, none of them retired or on hold. Do not read it inside a transaction. */
export async function* streamCases(
  context: Context,
  address: DatasetAddress,
  selection: CaseSelection = {},
): AsyncIterable<Case[]> {
  const pages = await selectCases(context, address, selection)
  yield* pages()
}
