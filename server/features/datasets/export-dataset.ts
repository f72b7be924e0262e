import { createHash } from 'node:crypto'
import type { Response } from 'express'
import { DROPPED_FIELDS_HEADER } from '../../contract/dataset-versions.js'
import type { ExportPreview, ExportQuery } from '../../contract/datasets.js'
import { actorOf, recordAudit } from '../../platform/audit.js'
import type { Context } from '../../platform/context.js'
import { HttpProblem } from '../../platform/http/problem.js'
import type { ProjectCaller } from '../../platform/http/route.js'
import type { DatasetAddress } from './datasets.js'
import { hasAttachments } from './formats/case-parts.js'
import { fileNameOf, sendDownload } from './formats/download.js'
import { FORMATS } from './formats/index.js'
import { describeLeftOut } from './formats/left-out.js'
import { selectCases } from './versions/stream-cases.js'

interface ExportRequest {
  caller: ProjectCaller
  name: string
  query: ExportQuery
}

/** Reads only until it has `enough` cases. */
export async function previewExport(
  context: Context,
  address: DatasetAddress,
  query: ExportQuery,
  enough = Infinity,
): Promise<ExportPreview> {
  const { holds, companions = [] } = FORMATS[query.format]
  const pages = await selectCases(context, address, query)
  const leftOut = { onHold: 0, split: 0, since: 0, noExpectedAnswer: 0, attachments: 0 }
  const digest = createHash('sha256')
  let cases = 0
  let withReferences = 0
  for await (const page of pages(leftOut)) {
    const held = holds ? page.filter(holds) : page
    for (const evalCase of held) digest.update(JSON.stringify(evalCase))
    for (const evalCase of page.filter((one) => holds?.(one) === false)) {
      leftOut[hasAttachments(evalCase) ? 'attachments' : 'noExpectedAnswer'] += 1
    }
    withReferences += held.filter(hasAttachments).length
    cases += held.length
    if (cases >= enough) break
  }
  const files = [query.format, ...companions].map((format) => ({
    format,
    name: fileNameOf(address.name, FORMATS[format]),
  }))
  return { cases, withReferences, leftOut, digest: digest.digest('hex'), files }
}

/** Refuses an unknown dataset or version and, unless it is allowed, an export of no cases. */
async function requireCases(context: Context, address: DatasetAddress, query: ExportQuery) {
  const { cases, leftOut } = await previewExport(context, address, query, 1)
  if (cases > 0 || query.allowEmpty) return
  const detail = `There are no cases to export.${describeLeftOut(leftOut)}`
  throw new HttpProblem(409, 'nothing_to_export', detail)
}

export async function exportDataset(
  context: Context,
  { caller, name, query }: ExportRequest,
  response: Response,
): Promise<void> {
  const { projectId } = caller
  const format = FORMATS[query.format]
  if (!format.isSetup) await requireCases(context, { projectId, name }, query)
  const pages = await selectCases(context, { projectId, name }, query)
  // Before the first byte, since a download that breaks off has still handed cases out.
  await recordAudit(context.db.prisma, {
    projectId,
    actor: actorOf(caller),
    at: context.clock.now(),
    action: 'dataset.export',
    subject: name,
    detail: { ...query },
  })

  response.setHeader(DROPPED_FIELDS_HEADER, JSON.stringify(format.drops))
  await sendDownload(
    response,
    name,
    format,
    format.write(pages, { name, mainFile: query.mainFile }),
  )
}
