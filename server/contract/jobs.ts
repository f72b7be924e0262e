import * as z from 'zod'

export const jobTroubles = z.object({
  backlog: z.int(),
  /** What failed, or ended the process, too often to be tried again unasked. */
  setAside: z.array(z.object({ kind: z.string(), entries: z.int() })),
})
export type JobTroubles = z.infer<typeof jobTroubles>
