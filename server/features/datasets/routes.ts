import {
  addedBatch,
  addedCases,
  casesFromLabels,
  casesFromTraces,
  dataset,
  datasetList,
  namedDataset,
} from '../../contract/datasets.js'
import type { Context } from '../../platform/context.js'
import type { Models } from '../../platform/database/types.js'
import { CURATE, READ, REVIEW, route, type Route } from '../../platform/http/route.js'
import type { ScreenFor } from '../traces/index.js'
import { addMatching, addTraces } from './add-cases.js'
import { caseRoutes } from './cases/routes.js'
import { changeDatasets, createDataset, deleteDataset, listDatasets } from './datasets.js'
import { catchUp } from './follow/catch-up.js'

export function datasetRoutes(context: Context, screenFor: ScreenFor): Route[] {
  const { clock } = context
  const { prisma } = context.db
  const change = <Result>(projectId: number, work: (tx: Models) => Promise<Result>) =>
    changeDatasets(context, projectId, work)

  return [
    ...caseRoutes(context, screenFor),
    route({
      method: 'get',
      path: '/api/v1/datasets',
      summary: 'List the datasets, with the number of cases in each',
      rule: READ,
      reply: datasetList,
      async handle({ caller: { projectId } }) {
        await catchUp(context, { projectId })
        return { datasets: await listDatasets(prisma, projectId) }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets',
      summary: 'Make an empty dataset',
      rule: CURATE,
      body: namedDataset,
      reply: dataset,
      handle: ({ caller: { projectId }, body: { name } }) =>
        change(projectId, (tx) => createDataset(tx, { projectId, name }, clock.now())),
    }),
    route({
      method: 'delete',
      path: '/api/v1/datasets/:name',
      summary: 'Delete a dataset and its cases; their labels stay',
      rule: CURATE,
      params: namedDataset,
      async handle({ caller: { projectId }, params: { name } }) {
        await change(projectId, (tx) => deleteDataset(tx, { projectId, name }))
        return {}
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets/:name/cases',
      summary: 'Add labelled traces as cases, or refresh their cases that are on hold',
      rule: REVIEW,
      params: namedDataset,
      body: casesFromTraces,
      reply: addedCases,
      handle: ({ caller: { projectId }, params: { name }, body }) =>
        change(projectId, (tx) => addTraces(tx, { projectId, name }, body.traceIds, clock.now())),
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets/:name/cases/from-labels',
      summary: 'Add one batch of the settled labels that match a filter',
      rule: CURATE,
      params: namedDataset,
      body: casesFromLabels,
      reply: addedBatch,
      handle: ({ caller: { projectId }, params: { name }, body }) =>
        change(projectId, (tx) => addMatching(tx, { projectId, name }, body, clock.now())),
    }),
  ]
}
