import { formatList, labelExportPreview, labelExportQuery } from '../../../contract/datasets.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { EXPORT, READ, route, type Route } from '../../../platform/http/route.js'
import { sendDownload } from './download.js'
import { FORMATS } from './index.js'
import { describeLeftOut } from './left-out.js'
import { previewLabels, writeLabels } from './write-labels.js'

export function formatRoutes({ db }: Context): Route[] {
  const { prisma } = db
  return [
    route({
      method: 'get',
      path: '/api/v1/export-formats',
      summary: 'List the export formats, with what each cannot carry',
      rule: READ,
      reply: formatList,
      handle: async () => ({
        formats: Object.entries(FORMATS).map(([name, { extension, drops, companions = [] }]) => ({
          name,
          extension,
          drops,
          companions,
        })),
      }),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels/export/preview',
      summary: 'Count the labels that an export would hold, and those that it would leave out',
      rule: EXPORT,
      reply: labelExportPreview,
      handle: ({ caller }) => previewLabels(prisma, caller.projectId),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels/export',
      summary: 'Download the settled labels, with the text that they judged',
      rule: EXPORT,
      personWaits: false,
      query: labelExportQuery,
      audit: ({ query: { format } }) => ({
        action: 'labels.export',
        subject: 'labels',
        detail: { format },
      }),
      async handle({ caller, query: { format, allowEmpty }, response }) {
        const { labels, leftOut } = await previewLabels(prisma, caller.projectId)
        if (labels === 0 && !allowEmpty) {
          const detail = `There are no settled labels to export.${describeLeftOut(leftOut)}`
          throw new HttpProblem(409, 'nothing_to_export', detail)
        }
        await sendDownload(
          response,
          'labels',
          FORMATS[format],
          writeLabels(db, caller.projectId, format),
        )
      },
    }),
  ]
}
