import * as z from 'zod'

/** What a column can mean. The later ones are Langfuse's. */
const importField = z.enum([
  'id',
  'conversation',
  'messages',
  'question',
  'answer',
  'system',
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
  // Only other products' exports give these five.
  'reason',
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

const importFault = z.object({ line: z.int(), reason: z.string() })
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

export const importReply = z.object({
  traces: z.int(),
  votes: z.int(),
  scores: z.int(),
  /** Whether some time was read in `timeZone`. */
  usedTimeZone: z.boolean(),
  faults: z.array(importFault),
  /** The first traces of a preview. */
  samples: z.array(importSample),
})
export type ImportReply = z.infer<typeof importReply>
