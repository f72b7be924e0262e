import * as z from 'zod'
import {
  acceptChecks,
  acceptedChecks,
  caseEdit,
  caseImport,
  casePage,
  caseQuery,
  caseView,
  coverage,
  duplicateGroups,
  holdResolution,
  resolvedHolds,
} from '../../../contract/cases.js'
import { addedCases, caseParams, datasetRule, namedDataset } from '../../../contract/datasets.js'
import type { Context } from '../../../platform/context.js'
import { OVERSEE, CURATE, route, type Route } from '../../../platform/http/route.js'
import type { ScreenFor } from '../../traces/index.js'
import { changeDatasets } from '../datasets.js'
import { findCurrentDatasetId } from '../follow/catch-up.js'
import { resolveHolds } from '../follow/resolve-holds.js'
import { acceptProposals } from './accept-checks.js'
import { coverTaxonomy } from './cover.js'
import { findDuplicates } from './duplicates.js'
import { editCase, removeCase } from './edit-case.js'
import { importCases } from './import-cases.js'
import { setRule } from './rule.js'
import { findCase, viewCases } from './view-case.js'

const LARGEST_BODY = 16 * 1024 * 1024
const ruleSetting = z.object({ rule: datasetRule.strict().nullable() })

export function caseRoutes(context: Context, screenFor: ScreenFor): Route[] {
  const { prisma } = context.db

  return [
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/cases',
      summary: "List a dataset's cases, those on hold, or the retired ones",
      rule: OVERSEE,
      params: namedDataset,
      query: caseQuery,
      reply: casePage,
      async handle({ caller: { projectId }, params: { name }, query }) {
        const datasetId = await findCurrentDatasetId(context, { projectId, name })
        return viewCases(prisma, datasetId, query)
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/cases/:id',
      summary: 'Read one case, retired or not',
      rule: OVERSEE,
      params: caseParams,
      reply: caseView,
      async handle({ caller: { projectId }, params: { name, id } }) {
        const datasetId = await findCurrentDatasetId(context, { projectId, name })
        return findCase(prisma, datasetId, id)
      },
    }),
    route({
      method: 'patch',
      path: '/api/v1/datasets/:name/cases/:id',
      summary: 'Edit, retire or restore a case',
      rule: CURATE,
      params: caseParams,
      body: caseEdit,
      takesWas: true,
      bodyLimit: LARGEST_BODY,
      reply: caseView,
      async handle({ caller: { projectId }, params: { name, id }, body, was }) {
        const screen = await screenFor(projectId)
        return changeDatasets(context, projectId, (tx) =>
          editCase(tx, { projectId, name }, id, body, screen, was),
        )
      },
    }),
    route({
      method: 'delete',
      path: '/api/v1/datasets/:name/cases/:id',
      summary: 'Remove a case; its label stays',
      rule: CURATE,
      params: caseParams,
      async handle({ caller: { projectId }, params: { name, id } }) {
        await changeDatasets(context, projectId, (tx) => removeCase(tx, { projectId, name }, id))
        return {}
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets/:name/cases/import',
      summary: 'Add cases written by hand, or lines of an export',
      rule: CURATE,
      params: namedDataset,
      body: caseImport,
      bodyLimit: LARGEST_BODY,
      reply: addedCases,
      handle: async ({ caller: { projectId }, params: { name }, body }) =>
        importCases(context, { projectId, name }, body.cases, 'refuse', await screenFor(projectId)),
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets/:name/cases/accept-checks',
      summary: 'Accept the proposed checks of some cases, or of all',
      rule: CURATE,
      params: namedDataset,
      body: acceptChecks.strict(),
      reply: acceptedChecks,
      handle: ({ caller: { projectId }, params: { name }, body }) =>
        acceptProposals(context, { projectId, name }, body.caseIds),
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets/:name/cases/resolve',
      summary: 'Resolve some cases that are on hold, or all',
      rule: CURATE,
      params: namedDataset,
      body: holdResolution,
      reply: resolvedHolds,
      handle: ({ caller: { projectId }, params: { name }, body }) =>
        resolveHolds(context, { projectId, name }, body),
    }),
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/duplicates',
      summary: 'Find groups of cases that are nearly the same',
      rule: OVERSEE,
      params: namedDataset,
      reply: duplicateGroups,
      handle: async ({ caller: { projectId }, params: { name } }) =>
        findDuplicates(prisma, await findCurrentDatasetId(context, { projectId, name })),
    }),
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/cover',
      summary: 'Propose a few varied labels for each category that has no case',
      rule: OVERSEE,
      params: namedDataset,
      reply: coverage,
      handle: async ({ caller: { projectId }, params: { name } }) =>
        coverTaxonomy(prisma, projectId, await findCurrentDatasetId(context, { projectId, name })),
    }),
    route({
      method: 'put',
      path: '/api/v1/datasets/:name/rule',
      summary: 'Set the rule by which labels become cases, or null for none',
      rule: CURATE,
      params: namedDataset,
      body: ruleSetting,
      takesWas: true,
      reply: ruleSetting,
      async handle({ caller: { projectId }, params: { name }, body, was }) {
        await findCurrentDatasetId(context, { projectId, name })
        await changeDatasets(context, projectId, (tx) =>
          setRule(tx, { projectId, name }, body.rule, context.clock.now(), was),
        )
        context.jobs.wake()
        return body
      },
    }),
  ]
}
