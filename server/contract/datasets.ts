import * as z from 'zod'
import { caseSelection, schedule } from './dataset-versions.js'
import { shortName, traceId } from './common.js'
import { labelQuery, verdict } from './labels.js'

/** A name is also a part of an address, where "." and ".." mean something else. */
export const datasetName = shortName
  .normalize()
  .regex(/^\P{Cc}*$/u, 'must not hold control characters')
  .refine((name) => name !== '.' && name !== '..', 'must not be "." or ".."')

export const namedDataset = z.object({ name: datasetName })
export const caseParams = namedDataset.extend({ id: z.uuid() })

/** Judgments that match it become cases by themselves. `PUT /datasets/{name}/rule` takes `{rule}`. */
export const datasetRule = z.object({
  verdict: verdict.optional(),
  /** Any of these. None means any category, or none. */
  categoryIds: z.array(z.uuid()).max(100).default([]),
  withCorrection: z.boolean().default(false),
})
export type DatasetRule = z.infer<typeof datasetRule>

export const dataset = z.object({
  name: z.string(),
  /** The cases that an export of the working set holds: neither retired nor on hold. */
  caseCount: z.int(),
  onHold: z.int(),
  rule: datasetRule.nullable(),
  schedule: schedule.nullable(),
})
export type Dataset = z.infer<typeof dataset>

/** In order of creation. */
export const datasetList = z.object({ datasets: z.array(dataset) })
export type DatasetList = z.infer<typeof datasetList>

export const casesFromTraces = z.object({ traceIds: z.array(traceId).min(1).max(1000) })

export const addedCases = z.object({
  added: z.int(),
  refreshed: z.int(),
  unchanged: z.int(),
  /** Those that are in the dataset but on hold, if any. */
  onHold: z.int().optional(),
})
export type AddedCases = z.infer<typeof addedCases>

/** Strict, because a misspelt filter would add every label. */
export const casesFromLabels = z.strictObject(
  labelQuery.pick({ verdict: true, category: true, cursor: true }).shape,
)
export type LabelFilter = z.infer<typeof casesFromLabels>

/** One batch. Send `nextCursor` back until it is null. */
export const addedBatch = addedCases.extend({
  /** Labelled traces that were left out because they have not arrived. */
  missingTraceIds: z.array(z.string()),
  /** Those that were left out because a lead had removed their case, if any. */
  removed: z.int().optional(),
  nextCursor: z.string().nullable(),
})
export type AddedBatch = z.infer<typeof addedBatch>

export const exportFormat = z.enum([
  'jsonl',
  'csv',
  'promptfoo',
  'promptfoo-config',
  'promptfoo-prompt',
  'promptfoo-grader',
  'deepeval',
  'ragas',
  'langsmith',
  'phoenix',
  'openai',
  'ragas-companion',
  'openai-companion',
])
export type ExportFormat = z.infer<typeof exportFormat>
/** Strict, because a misspelt `version` would export the working set. */
export const exportQuery = caseSelection
  .extend({
    format: exportFormat.default('jsonl'),
    allowEmpty: z.stringbool().optional(),
    /** What the main file is saved as, for a companion that names it. */
    mainFile: z.string().max(255).optional(),
    project: z.string().optional(),
  })
  .strict()
export type ExportQuery = z.output<typeof exportQuery>

/** `GET /datasets/{name}/export/preview` takes the query of the export. */
export const exportPreview = z.object({
  cases: z.int(),
  /** Each case is counted once, under the first reason that applies. */
  leftOut: z.object({
    onHold: z.int(),
    split: z.int(),
    since: z.int(),
    noExpectedAnswer: z.int(),
    attachments: z.int(),
  }),
  /** Of the cases, those that name an image, audio or a file, which no export holds. */
  withReferences: z.int(),
  /** Of the cases, in order. Files that were made while it stayed the same match line for line. */
  digest: z.string(),
  /** The main file, then its companions. */
  files: z.array(z.object({ format: exportFormat, name: z.string() })),
})
export type ExportPreview = z.infer<typeof exportPreview>

export const labelExportFormat = exportFormat.extract(['jsonl', 'csv'])
export type LabelExportFormat = z.infer<typeof labelExportFormat>
export const labelExportQuery = z.object({
  format: labelExportFormat.default('jsonl'),
  allowEmpty: z.stringbool().optional(),
})

/** `GET /labels/export/preview`. Only settled judgments are exported. */
export const labelExportPreview = z.object({
  labels: z.int(),
  leftOut: z.object({ waiting: z.int(), disputed: z.int() }),
})
export type LabelExportPreview = z.infer<typeof labelExportPreview>

/** `GET /api/v1/export-formats`. `drops` names the fields of a case that a format cannot carry. */
export const formatList = z.object({
  formats: z.array(
    z.object({
      name: z.string(),
      extension: z.string(),
      drops: z.array(z.string()),
      companions: z.array(z.string()),
    }),
  ),
})
export type FormatList = z.infer<typeof formatList>
