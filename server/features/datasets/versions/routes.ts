import {
  datasetDiff,
  datasetVersion,
  datasetVersionList,
  diffQuery,
  freezeRequest,
  scheduleChange,
} from '../../../contract/dataset-versions.js'
import { exportPreview, exportQuery, namedDataset } from '../../../contract/datasets.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { EXPORT, OVERSEE, CURATE, route, type Route } from '../../../platform/http/route.js'
import { findDatasetId } from '../datasets.js'
import { exportDataset, previewExport } from '../export-dataset.js'
import { diffVersions } from './diff.js'
import { listVersions } from './find-version.js'
import { freezeDataset } from './freeze.js'
import { setSchedule } from './schedule.js'

export function versionRoutes(context: Context): Route[] {
  const { db } = context
  return [
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/versions',
      summary: "List a dataset's versions, newest first",
      rule: OVERSEE,
      params: namedDataset,
      reply: datasetVersionList,
      async handle({ caller: { projectId }, params: { name } }) {
        const datasetId = await findDatasetId(db.prisma, { projectId, name })
        return { versions: await listVersions(db.prisma, datasetId) }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/datasets/:name/versions',
      summary: 'Freeze the working set as a version, unless the latest holds the same cases',
      rule: CURATE,
      params: namedDataset,
      body: freezeRequest,
      reply: datasetVersion,
      handle({ caller, params: { name }, body }) {
        const address = { projectId: caller.projectId, name }
        return freezeDataset(context, address, { ...body, author: actorOf(caller) })
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/diff',
      summary: 'Compare a version with another, or with the working set',
      rule: OVERSEE,
      params: namedDataset,
      query: diffQuery,
      reply: datasetDiff,
      handle: async ({ caller: { projectId }, params: { name }, query }) =>
        diffVersions(context, await findDatasetId(db.prisma, { projectId, name }), query),
    }),
    route({
      method: 'put',
      path: '/api/v1/datasets/:name/schedule',
      summary: 'Set or clear the weekly freeze',
      rule: CURATE,
      params: namedDataset,
      body: scheduleChange,
      takesWas: true,
      reply: scheduleChange,
      async handle({ caller: { projectId }, params: { name }, body, was }) {
        await setSchedule(context, { projectId, name }, body.schedule, was)
        return body
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/export',
      summary: 'Download the working set or a version: whole, one split, or what is new',
      rule: EXPORT,
      personWaits: false,
      params: namedDataset,
      query: exportQuery,
      handle: ({ caller, params: { name }, query, response }) =>
        exportDataset(context, { caller, name, query }, response),
    }),
    route({
      method: 'get',
      path: '/api/v1/datasets/:name/export/preview',
      summary: 'Count the cases that an export would hold, and those that it would leave out',
      rule: EXPORT,
      params: namedDataset,
      query: exportQuery,
      reply: exportPreview,
      handle: ({ caller: { projectId }, params: { name }, query }) =>
        previewExport(context, { projectId, name }, query),
    }),
  ]
}
