import * as z from 'zod'
import { pageQuery, traceId } from './common.js'
import { annotator, leftOut, queueFilter } from './queue.js'
import { sentTime } from './times.js'

export const verdict = z.enum(['pass', 'fail'])
export type Verdict = z.infer<typeof verdict>

/** A passage of the text that the label judged, in code points. */
export const highlight = z
  .object({
    in: z.enum(['answer', 'question']).default('answer'),
    start: z.int().nonnegative(),
    end: z.int(),
  })
  .refine(({ start, end }) => start < end, 'must end after it starts')
export type Highlight = z.output<typeof highlight>

/** `arguments` is JSON, or null if they were not reported. */
export const toolCall = z.object({
  name: z.string().min(1).max(256),
  arguments: z.string().nullable().default(null),
})
export type ToolCall = z.infer<typeof toolCall>

function isJsonObject(text: string): boolean {
  try {
    return z.record(z.string(), z.unknown()).safeParse(JSON.parse(text)).success
  } catch {
    return false
  }
}

/** A call that a person writes. With no arguments, any call of the tool is right. */
export const correctCall = z.object({
  name: z.string().trim().min(1).max(256),
  arguments: z
    .string()
    .max(200_000)
    .refine(isJsonObject, 'must be a JSON object')
    .nullable()
    .default(null),
})

export const labelInput = z.object({
  traceId,
  annotator,
  verdict,
  note: z.string().trim().max(10_000).nullish(),
  categoryIds: z.array(z.uuid()).max(50).nullish(),
  correction: z.string().max(200_000).nullish(),
  /** The tool call that should have been made. Only a failure has one. */
  correctCall: correctCall.nullish(),
  highlights: z.array(highlight).max(100).nullish(),
  /** An index into the trace's steps. */
  failingStep: z.int().nonnegative().nullish(),
  /** Also dismisses the conversation's other open items. */
  closeConversation: z.boolean().optional(),
})
export type LabelInput = z.input<typeof labelInput>

export const label = z.object({
  id: z.int(),
  traceId: z.string(),
  annotator: z.string(),
  revision: z.int(),
  verdict,
  note: z.string().nullable(),
  correction: z.string().nullable(),
  correctCall: toolCall.nullable(),
  /** The judgment's, if the label agrees with it; else the annotator's own. */
  categoryIds: z.array(z.string()),
  /** Those that this annotator chose. */
  chosenCategoryIds: z.array(z.string()),
  highlights: z.array(highlight),
  failingStep: z.int().nullable(),
  /** It is the one label that stands for its trace's judgment. */
  settled: z.boolean(),
  settledBy: z.string().nullable(),
  updatedAt: z.iso.datetime(),
  /** In a list of labels: the start of the trace's question, if it has one. */
  question: z.string().optional(),
})
export type Label = z.infer<typeof label>

export const labelQuery = pageQuery.extend({
  traceId: traceId.optional(),
  verdict: verdict.optional(),
  /** A category's id, or `none` for no category outside the archive. Only settled labels match. */
  category: z.union([z.uuid(), z.literal('none')]).optional(),
  settled: z.stringbool().optional(),
  /** With a category: only those that wait for a re-sort. */
  unsorted: z.stringbool().optional(),
  search: z.string().trim().max(200).optional(),
  mine: z.stringbool().optional(),
  /** With a secret key: read as this annotator, who is kept blind. */
  annotator,
})

/** Newest first. */
export const labelPage = z.object({ labels: z.array(label), nextCursor: z.string().nullable() })
export type LabelPage = z.infer<typeof labelPage>

/** `since` is the start of the annotator's own day. */
export const progressQuery = z.object({ since: sentTime, annotator })
export const progressReply = z.object({ labelled: z.int() })
export type Progress = z.infer<typeof progressReply>

export const labelsTogether = labelInput
  .pick({ annotator: true, verdict: true, note: true, categoryIds: true })
  .extend({ traceIds: z.array(traceId).min(1).max(500), queue: queueFilter.shape.queue })
export const togetherReply = z.object({ labelled: z.int(), leftOut: z.array(leftOut) })
export type TogetherReply = z.infer<typeof togetherReply>

export const undoRequest = z.object({ traceId, annotator })
export const undoReply = z.object({ label: label.nullable() })

export const labelRevision = label
  .pick({
    revision: true,
    verdict: true,
    note: true,
    correction: true,
    correctCall: true,
    categoryIds: true,
    highlights: true,
    failingStep: true,
  })
  .extend({
    /** Set by an undo: the revision that it went back to, or 0 if it withdrew the label. */
    restores: z.int().nullable(),
    createdAt: z.iso.datetime(),
  })
export type LabelRevision = z.infer<typeof labelRevision>
export const revisionList = z.object({ revisions: z.array(labelRevision) })
export type RevisionList = z.infer<typeof revisionList>

export const noteList = z.object({ notes: z.array(z.string()) })
export type NoteList = z.infer<typeof noteList>

export const disagreementPage = z.object({
  disagreements: z.array(z.object({ traceId: z.string(), labels: z.array(label) })),
  nextCursor: z.string().nullable(),
})
export type DisagreementPage = z.infer<typeof disagreementPage>

export const disagreementQuery = pageQuery.extend({
  /** Those that a lead has settled, instead of the open ones. */
  settled: z.stringbool().optional(),
})

/** With `revision` or `was`, a change that the lead has not seen gives 409. */
export const settleRequest = z.object({
  labelId: z.int32(),
  annotator,
  /** The label's revision that the lead read. */
  revision: z.int().optional(),
  /** The label that the trace was settled on, or null if no lead had settled it. */
  was: z.int32().nullable().optional(),
})
export const unsettleRequest = z.object({ traceId, was: z.int32().optional() })

export const reviewSettings = z.object({
  /** Markdown, shown beside the form. */
  guidelines: z.string().max(50_000).default(''),
  /** The share of labelled traces that a second annotator labels blind. */
  secondShare: z.number().min(0).max(1).default(0),
})
export type ReviewSettings = z.infer<typeof reviewSettings>
