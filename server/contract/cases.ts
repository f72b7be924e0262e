import * as z from 'zod'
import { pageQuery } from './common.js'
import { correctCall, toolCall, verdict, type ToolCall } from './labels.js'
import { message } from './messages.js'
import { retrievedDocument, step } from './traces.js'

/** A message as OpenAI's chat API takes it. */
const replayMessage = z.object({
  role: message.shape.role,
  content: z.string().nullable(),
  name: z.string().optional(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(
      z.object({
        id: z.string(),
        type: z.literal('function'),
        function: z.object({ name: z.string(), arguments: z.string() }),
      }),
    )
    .optional(),
})
export type ReplayMessage = z.infer<typeof replayMessage>

export const LONGEST_CHECK = 20_000
export const MOST_CHECKS = 50

export const check = z.object({
  type: z.enum([
    'contains',
    'not_contains',
    'pattern',
    'json_schema',
    'tool_called',
    'tool_not_called',
    'tool_order',
    'rubric',
  ]),
  /**
   * A phrase, in any case; a pattern; a schema as JSON; a tool's name; tools' names with commas
   * between them; or a rubric for a judge.
   */
  value: z.string().min(1).max(LONGEST_CHECK),
  /** For `tool_called` and `tool_not_called`: a JSON object that the call's arguments must include. */
  arguments: z.string().max(LONGEST_CHECK).optional(),
})
export type Check = z.infer<typeof check>

export const split = z.enum(['train', 'dev', 'test'])
export type Split = z.infer<typeof split>

const text = z.string().nullable().default(null)

export { toolCall, type ToolCall }

/** What an app said and did for one case. */
const reply = z.object({ text: z.string(), toolCalls: z.array(toolCall).default([]) })
export type Reply = z.infer<typeof reply>

/** A person's verdict on one reply. */
export const personGrade = reply.extend({
  verdict,
  by: z.string(),
  /** A digest of what the case asked and expected. The grade counts only while that holds. */
  against: z.string().optional(),
})
export type PersonGrade = z.infer<typeof personGrade>

/** What one case keeps: how many grades, and how many characters of them as JSON. */
export const MOST_GRADES = 100
export const GRADES_ROOM = 500_000

/** Why a case cannot tell good from bad: it passes its own bad answer, or fails its good one. */
export const unable = z.enum(['passes_bad', 'fails_good'])
export type Unable = z.infer<typeof unable>

const toolResults = z
  .array(z.object({ name: z.string(), arguments: text, result: text, error: text }))
  .default([])
const documents = z.array(retrievedDocument.extend({ id: z.string().optional() })).default([])

/**
 * What a case keeps. Exports list the fields in this order. A version's hash is of its bytes, so a
 * new field is optional and has no default.
 */
export const caseContent = z.object({
  verdict: verdict.default('fail'),
  /** The system prompt, the earlier messages and the question. */
  input: z.array(replayMessage),
  /** The filled template that the model got in place of the question. */
  prompt: z.string().optional(),
  /** What the app itself was called with, for replay. */
  rootInput: text,
  /** The tools that the model was offered, as JSON. */
  tools: text,
  /** What the app looked up. With a failing step, only what came before that. */
  toolResults,
  documents,
  /** The first step that went wrong. `index` is its place among the trace's steps. */
  failingStep: z
    .object({ index: z.int(), kind: step.shape.kind, name: z.string(), arguments: text })
    .optional(),
  /** What the failing step and those after it returned. No model is shown it unless it asks. */
  afterCut: z.object({ toolResults, documents }).optional(),
  /** The answer that was judged: the bad one, when the verdict is `fail`. */
  answer: text,
  correction: text,
  /** The call that should have been made instead. Its arguments are the least that a call needs. */
  correctCall: correctCall.optional(),
  note: text,
  /** The passages of the answer that the annotator marked. */
  highlights: z.array(z.string()).default([]),
  /** Those that a person wrote or accepted. */
  checks: z.array(check).max(MOST_CHECKS).default([]),
  /** What people said of the answers that runs gave. */
  grades: z.array(personGrade).max(MOST_GRADES).optional(),
  critical: z.boolean().default(false),
  /** While the case follows a judgment, they are the judgment's. */
  categories: z
    .array(z.object({ id: text, name: z.string(), definition: z.string().default('') }))
    .default([]),
  segments: z.record(z.string(), z.string()).default({}),
  origin: z
    .object({
      traceId: text,
      conversationId: text,
      model: text,
      annotator: text,
      labelId: z.int().nullable().default(null),
      taxonomyVersion: z.int().nullable().default(null),
    })
    .prefault({}),
})
export type CaseContent = z.output<typeof caseContent>

export const evalCase = z.object({
  id: z.string(),
  ...caseContent.shape,
  split,
  /** It is on hold. */
  stale: z.boolean(),
  retired: z.boolean(),
})
export type Case = z.output<typeof evalCase>

/**
 * Why a case is on hold. Its judgment is `withdrawn`, `waiting` or `disputed`; or no longer meets
 * the rule that added it (`unmatched`); or conflicts with what was `edited`, or with its `checks`.
 */
export const hold = z.enum(['withdrawn', 'waiting', 'disputed', 'unmatched', 'edited', 'checks'])
export type Hold = z.infer<typeof hold>

/** The edited fields and the checks that a case loses if it takes its judgment. */
const conflicts = z.object({ fields: z.array(z.string()), checks: z.array(check) })
export type Conflicts = z.infer<typeof conflicts>

/** A case with what the console says about it. None of this is exported. */
export const caseView = evalCase.extend({
  hold: hold.nullable(),
  conflicts: conflicts.nullable(),
  /** For a case on hold, what its judgment says now, if it has one. */
  judgment: z
    .object({ verdict, note: text, correction: text, correctCall: toolCall.nullable() })
    .nullable(),
  proposedChecks: z.array(check),
  /** What a judge is asked: what its judgment implies, then the rubrics in `checks`. */
  rubric: z.string().nullable(),
  /** As far as its exact checks show. A run tries the judge too. */
  unable: unable.nullable(),
  /** The checks to blame when `unable` is `fails_good`. */
  checksFailingGood: z.array(check),
  /** It has neither a check nor a rubric, so a run leaves a new answer unchecked. */
  weak: z.boolean(),
  /** Masking placeholders in its text, which may change what it tests. */
  placeholders: z.array(z.string()),
})
export type CaseView = z.output<typeof caseView>

/** `GET /datasets/{name}/cases`, in the order that they were added. `?retired=true` lists those. */
export const casePage = z.object({ cases: z.array(caseView), nextCursor: z.string().nullable() })
export type CasePage = z.output<typeof casePage>

export const caseQuery = pageQuery.extend({
  retired: z.stringbool().optional(),
  onHold: z.stringbool().optional(),
  split: split.optional(),
})

/** `PATCH /datasets/{name}/cases/{id}` gives a caseView. Only the fields that are sent change. */
export const caseEdit = z.looseObject({ retired: z.boolean().optional() })
export type CaseEdit = Partial<CaseContent> & { retired?: boolean }

export const importedCase = caseContent.extend({
  id: z.uuid().toLowerCase().optional(),
  split: split.optional(),
  retired: z.boolean().optional(),
})
export type ImportedCase = z.input<typeof importedCase>

/**
 * `POST /datasets/{name}/cases/import` gives addedCases. It takes cases written by hand, or lines of
 * the `jsonl` export; the same id again replaces.
 */
export const caseImport = z.object({
  cases: z.array(importedCase).min(1).max(1000),
})

/** `POST /datasets/{name}/cases/accept-checks` accepts the proposals, for all cases if none is named. */
export const acceptChecks = z.object({ caseIds: z.array(z.uuid()).max(1000).optional() })
/** How many cases gained a check. */
export const acceptedChecks = z.object({ accepted: z.int() })

/**
 * `POST /datasets/{name}/cases/resolve`, for all cases on hold if none is named. `follow` takes the
 * judgment and drops what conflicts. `keep` makes it a case of its own, which follows nothing.
 */
export const holdResolution = z.strictObject({
  action: z.enum(['follow', 'keep', 'remove']),
  caseIds: z.array(z.uuid()).max(1000).optional(),
})
export type HoldResolution = z.infer<typeof holdResolution>
/** `onHold` counts those that are left, such as cases with no judgment to follow. */
export const resolvedHolds = z.object({ resolved: z.int(), onHold: z.int() })
export type ResolvedHolds = z.infer<typeof resolvedHolds>

/** `GET /datasets/{name}/duplicates` */
export const duplicateGroups = z.object({
  groups: z.array(z.array(z.object({ id: z.string(), question: z.string() }))),
})
export type DuplicateGroups = z.infer<typeof duplicateGroups>

/** `GET /datasets/{name}/cover`: a few varied labels for each category that has no case. */
export const coverage = z.object({
  categories: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      proposals: z.array(z.object({ traceId: z.string(), question: text, note: text })),
    }),
  ),
})
export type Coverage = z.infer<typeof coverage>
