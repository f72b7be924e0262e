import * as z from 'zod'
import { shortName, was } from './common.js'

export const severity = z.enum(['low', 'medium', 'high'])
export type Severity = z.infer<typeof severity>

export const categoryFields = z.object({
  name: shortName,
  definition: z.string().trim().max(4000),
  severity,
  examples: z.array(z.string().trim().min(1).max(2000)).max(20),
})

export const categoryInput = categoryFields.extend({
  definition: categoryFields.shape.definition.default(''),
  severity: severity.default('medium'),
  examples: categoryFields.shape.examples.default([]),
})
export type CategoryInput = z.infer<typeof categoryInput>

export const category = categoryFields.extend({
  id: z.string(),
  archived: z.boolean(),
  /** The traces that are settled as failures of this kind. */
  labelCount: z.int(),
  /** Labels filed before a split or a new definition, which nobody has looked at since. */
  unsortedCount: z.int(),
})
export type Category = z.infer<typeof category>

/** In order of creation. */
export const categoryList = z.object({ categories: z.array(category) })
export type CategoryList = z.infer<typeof categoryList>

export const categoryParams = z.object({ id: z.uuid() })

export const categoryQuery = z.object({ archived: z.stringbool().default(false) })

const id = z.uuid().toLowerCase()

export const change = z.discriminatedUnion('kind', [
  /** Only the fields that are sent change. `was` is what the editor saw, so that no edit is lost. */
  categoryFields.partial().extend({
    kind: z.literal('edit'),
    id,
    was: was.optional(),
  }),
  z
    .object({ kind: z.literal('merge'), sourceIds: z.array(id).min(1).max(100), targetId: id })
    .refine(
      ({ sourceIds, targetId }) => !sourceIds.includes(targetId),
      'merges a category into itself',
    ),
  /** The original stays, and its labels are offered for a re-sort. */
  z.object({
    kind: z.literal('split'),
    id,
    parts: z
      .array(categoryInput.pick({ name: true, definition: true }))
      .min(1)
      .max(20),
  }),
  z.object({ kind: z.literal('archive'), id }),
  z.object({ kind: z.literal('restore'), id }),
  z.object({ kind: z.literal('import'), yaml: z.string().max(500_000) }),
  z.object({
    kind: z.literal('starter'),
    set: z.enum(['rag', 'agent', 'support']),
    language: z.enum(['en', 'zh']).default('en'),
  }),
])
export type Change = z.output<typeof change>
export type ChangeInput = z.input<typeof change>

export const changeRequest = z.object({ change, preview: z.boolean().default(false) })

export const effect = z.object({
  labels: z.int(),
  cases: z.int(),
  /** The categories' names. */
  created: z.array(z.string()),
  changed: z.array(z.string()),
})
export type Effect = z.infer<typeof effect>

/** There is no version for a preview, or for a change that changes nothing. */
export const changeReply = z.object({ effect, version: z.int().nullable() })
export type ChangeReply = z.infer<typeof changeReply>

export const version = z.object({
  number: z.int(),
  kind: z.enum(['edit', 'merge', 'split', 'archive', 'restore', 'import', 'starter']),
  /** A rename's old name before its new one, a split's original first, a merge's survivor last. */
  names: z.array(z.string()),
  effect,
  author: z.string(),
  createdAt: z.iso.datetime(),
  undone: z.boolean(),
})
export type Version = z.infer<typeof version>
export const versionList = z.object({ versions: z.array(version) })
export type VersionList = z.infer<typeof versionList>

export const undoVersionRequest = z.object({ version: z.int32().positive() })

const categoryIds = z.array(z.uuid().toLowerCase()).max(50).default([])

/** Files labels under the categories in `add` and takes them out of those in `remove`. */
export const filing = z
  .object({
    labelIds: z.array(z.int32().positive()).min(1).max(500),
    add: categoryIds,
    remove: categoryIds,
  })
  .refine(({ add, remove }) => add.length + remove.length > 0, 'names no category to add or remove')
  .refine(
    ({ add, remove }) => !add.some((id) => remove.includes(id)),
    'names one category in both add and remove',
  )
export type Filing = z.infer<typeof filing>

export const filingReply = z.object({
  /** Labels whose trace is not settled as a failure. Their filing counts once it is. */
  notFailures: z.array(z.int()),
})
export type FilingReply = z.infer<typeof filingReply>
