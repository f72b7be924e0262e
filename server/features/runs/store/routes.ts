import { pageQuery } from '../../../contract/common.js'
import { addedCases, namedDataset } from '../../../contract/datasets.js'
import { evalCalls, runFile } from '../../../contract/runs.js'
import {
  comparison,
  comparisonQuery,
  gradeChange,
  gradingPage,
  gradingQuery,
  resultPage,
  runPage,
  runParams,
  runQuery,
  savedGrade,
  savedRun,
  smokeProposal,
} from '../../../contract/stored-runs.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import type { ScreenFor } from '../../traces/index.js'
import { recordEvalCalls } from '../canary/traffic.js'
import { gradeRun, openGrades } from './apply-grades.js'
import { compareRuns } from './compare-runs.js'
import { discardRun } from './delete-runs.js'
import { findRun, listRuns } from './find-runs.js'
import { listForGrading, saveGrade } from './grade-by-hand.js'
import { listResults } from './read-results.js'
import { saveRun } from './save-run.js'
import { makeSmokeSet, proposeSmokeSet } from './smoke-set.js'

const LARGEST_FILE = 128 * 1024 * 1024
const LARGEST_CALLS = 16 * 1024 * 1024

export function storedRunRoutes(context: Context, screenFor: ScreenFor): Route[] {
  const { db, realtime } = context
  const runOf = (caller: { projectId: number }, params: { id: number }) =>
    findRun(db.prisma, caller.projectId, params.id)

  return [
    route({
      method: 'post',
      path: '/api/v1/runs',
      summary: 'Save a run file; the same file again adds nothing',
      rule: CURATE,
      body: runFile,
      bodyLimit: LARGEST_FILE,
      reply: savedRun,
      async handle({ caller, body }) {
        const saving = { kind: 'gate', author: actorOf(caller), screenFor } as const
        const { id } = await saveRun(context, caller.projectId, body, saving)
        return { id, url: `/runs?run=${id}&project=${caller.projectId}` }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/runs/calls',
      summary: "Tell of a run's requests, so that their traces leave production",
      rule: CURATE,
      body: evalCalls,
      bodyLimit: LARGEST_CALLS,
      async handle({ caller: { projectId }, body }) {
        await recordEvalCalls(context, projectId, body.calls, await screenFor(projectId))
        return {}
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/runs',
      summary: 'List the runs, or the canary runs, with their pins and counts',
      rule: OVERSEE,
      query: runQuery,
      reply: runPage,
      handle: async ({ caller: { projectId }, query }) =>
        listRuns(db.prisma, projectId, query, await openGrades(context, projectId)),
    }),
    route({
      method: 'delete',
      path: '/api/v1/runs/:id',
      summary: 'Delete a run and its results',
      rule: CURATE,
      params: runParams,
      async handle({ caller, params }) {
        await discardRun(db, (await runOf(caller, params)).id)
        realtime.changed(caller.projectId, 'runs')
        return {}
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/runs/:id/results',
      summary: "List a run's results, failures first",
      rule: OVERSEE,
      params: runParams,
      query: pageQuery,
      reply: resultPage,
      async handle({ caller, params, query }) {
        const graded = await gradeRun(context, await runOf(caller, params))
        return listResults(db.prisma, caller.projectId, graded, query)
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/runs/:id/grading',
      summary: "List a run's answers for a person to grade, each with its case",
      rule: OVERSEE,
      params: runParams,
      query: gradingQuery,
      reply: gradingPage,
      handle: async ({ caller, params, query }) =>
        listForGrading(context, await runOf(caller, params), query),
    }),
    route({
      method: 'put',
      path: '/api/v1/runs/:id/grades',
      summary: 'Grade an answer, or take the grade back, in every run that gave it',
      rule: CURATE,
      params: runParams,
      body: gradeChange,
      takesWas: true,
      reply: savedGrade,
      async handle({ caller, params, body, was }) {
        // Grades are exported and committed, so they carry no email address.
        const by = caller.member?.name ?? actorOf(caller)
        return saveGrade(context, await runOf(caller, params), { ...body, by, was })
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/runs/:id/comparison',
      summary: 'Compare a run with a baseline, by case and by category, regressions first',
      rule: OVERSEE,
      params: runParams,
      query: comparisonQuery,
      reply: comparison,
      handle: async ({ caller, params, query }) =>
        compareRuns(context, await runOf(caller, params), query),
    }),
    route({
      method: 'get',
      path: '/api/v1/runs/:id/smoke',
      summary: "Count the cases that every recent run of this run's dataset passed",
      rule: OVERSEE,
      params: runParams,
      reply: smokeProposal,
      handle: async ({ caller, params }) => proposeSmokeSet(context, await runOf(caller, params)),
    }),
    route({
      method: 'post',
      path: '/api/v1/runs/:id/smoke',
      summary: 'Copy the cases that every recent run passed into a new dataset',
      rule: CURATE,
      params: runParams,
      body: namedDataset,
      reply: addedCases,
      handle: async ({ caller, params, body }) =>
        makeSmokeSet(context, await runOf(caller, params), body.name),
    }),
  ]
}
