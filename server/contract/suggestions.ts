import * as z from 'zod'

const suggestedGroup = z.object({
  name: z.string(),
  traceIds: z.array(z.string()),
  /** The most typical first. */
  labelIds: z.array(z.int()),
  /** A few typical notes. */
  sample: z.array(z.string()),
  source: z.enum(['words', 'model']),
  /** Only a model proposes one. */
  definition: z.string().optional(),
})
export type SuggestedGroup = z.infer<typeof suggestedGroup>

/** Largest first. Doubtful notes are in no group. */
export const suggestions = z.object({ groups: z.array(suggestedGroup) })

export const classifyRequest = z.object({ notes: z.array(z.string().max(10_000)).min(1).max(200) })

/** For each note, up to five active categories, best first. None if no word of it is known. */
export const classifyReply = z.object({ categoryIds: z.array(z.array(z.string())) })
export type ClassifyReply = z.infer<typeof classifyReply>
