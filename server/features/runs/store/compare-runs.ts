import * as z from 'zod'
import type { CaseResult } from '../../../contract/runs.js'
import { caseChange, type Comparison, type ComparisonQuery } from '../../../contract/stored-runs.js'
import type { Run } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import { pageOf, readCursor } from '../../../platform/http/cursor.js'
import { decide } from '../gate/decide.js'
import { describeVerdict } from '../gate/describe.js'
import { asRelied, byCategory, pairCases } from '../gate/pair-cases.js'
import { openGrades } from './apply-grades.js'
import { findRun } from './find-runs.js'
import { datasetsOf, readOutlines, readResultsOf } from './read-results.js'

const shown = (result?: CaseResult) => (result ? asRelied(result) : null)

export async function compareRuns(
  context: Context,
  run: Run,
  query: ComparisonQuery,
): Promise<Comparison> {
  const { change, category, limit } = query
  const start = readCursor(z.int32().nonnegative(), query.cursor) ?? 0
  const { prisma, pool } = context.db
  const withGrades = await openGrades(context, run.projectId)
  const first = await withGrades(await findRun(prisma, run.projectId, query.baseline))
  const second = await withGrades(run)
  const [baseline, candidate] = [first.run, second.run]
  const before = await readOutlines(pool, first)
  const after = await readOutlines(pool, second)
  const verdict = decide({ ...baseline, results: before }, { ...candidate, results: after }, query)
  const pairs = verdict.reason === 'incomparable' ? [] : pairCases(before, after)
  const wanted = pairs
    .filter((pair) => !change || pair.change === change)
    .filter((pair) => !category || pair.categories.includes(category))
  const { rows, nextCursor } = pageOf(
    wanted.slice(start, start + limit + 1),
    limit,
    () => start + limit,
  )

  const ids = rows.map(({ caseId }) => caseId)
  const earlier = await readResultsOf(prisma, first, ids)
  const later = await readResultsOf(prisma, second, ids)
  const datasets = await datasetsOf(prisma, run.projectId, ids)
  return {
    baseline,
    candidate,
    verdict,
    sentence: describeVerdict(verdict, query.language),
    changes: caseChange.options.map((kind) => ({
      change: kind,
      cases: pairs.filter((pair) => pair.change === kind).length,
    })),
    categories: byCategory(pairs),
    cases: rows.map((pair) => ({
      ...pair,
      dataset: datasets.get(pair.caseId) ?? null,
      baseline: shown(earlier.get(pair.caseId)),
      candidate: shown(later.get(pair.caseId)),
    })),
    nextCursor,
  }
}
