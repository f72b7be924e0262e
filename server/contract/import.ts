import * as z from 'zod'

/** An id this long is no row or session number, and means the same in every file. */
export const UNIQUE_ID_LENGTH = 20

/** What a column can mean. The later ones are Langfuse's. */
const importField = z.enum([
  'id',
  'conversation',
  'messages',
  'question',
  'answer',
  'system',
  'tools',
  'role',
  'content',
  'toolCalls',
  'toolCallId',
  'position',
  'time',
  'user',
  'model',
  'thumbs',
  'thumbsDown',
  'comment',
  'contexts',
  'tenant',
  'segments',
  'environment',
  // Only other products' exports give these six.
  'reason',
  'reasoning',
  'voter',
  'timeZone',
  /** The messages before a branch of a chat, as JSON. */
  'history',
  /** Set on a turn that was regenerated or edited, which later turns did not see. */
  'replaced',
  'traceId',
  'parentId',
  'type',
  'name',
  'endTime',
  'parameters',
  'usage',
  'level',
  'statusMessage',
  'promptVersion',
  'dataType',
  'value',
  'stringValue',
])
export type ImportField = z.infer<typeof importField>

const importLayout = z.enum([
  'conversations',
  'messages',
  'questions',
  'langfuse_traces',
  'langfuse_observations',
  'langfuse_scores',
])
export type ImportLayout = z.infer<typeof importLayout>

/** Every cell is text, and a nested value is its JSON, so that no number is rounded on the way. */
const importRow = z.object({
  line: z.int(),
  /** How many rows of the file began on this line before it. */
  nth: z.int().optional(),
  /** Named where a workbook has several. */
  sheet: z.string().max(256).optional(),
  cells: z.partialRecord(importField, z.string()),
  segments: z.record(z.string(), z.string()).default({}),
  /** Score and outcome columns, by the score's name. */
  scores: z.record(z.string(), z.string()).default({}),
})
export type ImportRow = z.infer<typeof importRow>

/** Rows that are stored together or not at all: one conversation, or one Langfuse trace. */
const importGroup = z.object({
  layout: importLayout,
  rows: z.tuple([importRow], importRow),
})
export type ImportGroup = z.infer<typeof importGroup>

export const importBatch = z.object({
  /** Batches with one checksum are one import, and a row sent again corrects the row on its line. */
  file: z.object({ name: z.string().max(256), checksum: z.string().min(1).max(128) }).optional(),
  groups: z.array(importGroup).min(1).max(500),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
  /** For times that name no zone. */
  timeZone: z.string().max(64).default('UTC'),
  /** The numbers in the thumbs column: 1 and 0; 1, -1 and 0 for no vote; or a rating. */
  thumbsScale: z.enum(['binary', 'signed', 'rating']).default('binary'),
  /** Stores nothing. */
  preview: z.boolean().default(false),
})
export type ImportBatch = z.infer<typeof importBatch>

const importFault = z.object({
  line: z.int(),
  sheet: z.string().optional(),
  reason: z.string(),
  /** How many rows it leaves out, if more than one. */
  rows: z.int().optional(),
})
export type ImportFault = z.infer<typeof importFault>

const importSample = z.object({
  line: z.int(),
  id: z.string(),
  time: z.string().nullable(),
  question: z.string().nullable(),
  answer: z.string().nullable(),
  thumbs: z.enum(['up', 'down']).nullable(),
})
export type ImportSample = z.infer<typeof importSample>

const importCounts = z.object({
  /** What the rows hold, whether new or not. */
  traces: z.int(),
  votes: z.int(),
  scores: z.int(),
  /** Each trace is one of these three, and so is each row of a file of scores. */
  added: z.int(),
  unchanged: z.int(),
  changed: z.int(),
})
export type ImportCounts = z.infer<typeof importCounts>

export const importReply = importCounts.extend({
  /** Traces that an earlier reading of the same rows made, and this one does not. */
  removed: z.int(),
  importId: z.int().nullable(),
  /** Whether some time was read in `timeZone`. */
  usedTimeZone: z.boolean(),
  faults: z.array(importFault),
  /** The first traces of a preview. */
  samples: z.array(importSample),
})
export type ImportReply = z.infer<typeof importReply>

export const importPage = z.object({
  imports: z.array(
    z.object({
      id: z.int(),
      name: z.string(),
      actor: z.string(),
      importedAt: z.iso.datetime(),
      traces: z.int(),
      /** Of a file of scores alone. */
      scores: z.int(),
    }),
  ),
  nextCursor: z.string().nullable(),
})
export type ImportPage = z.infer<typeof importPage>

export const importRemoval = z.object({
  traces: z.int(),
  scores: z.int(),
  /** Kept, because they have a label or a case. */
  labelled: z.int(),
  /** Kept, because another import or the app brought them too. */
  shared: z.int(),
})
export type ImportRemoval = z.infer<typeof importRemoval>
