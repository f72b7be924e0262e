import type * as z from 'zod'
import type { Context } from '../context.js'
import { askEndpoint, type Question } from './ask.js'
import { openEndpoint } from './endpoint.js'

/** Asks the project's endpoint once, with its own model unless another is named. */
export async function askModel<Schema extends z.ZodType>(
  context: Context,
  projectId: number,
  question: Question<Schema>,
  otherModel?: string,
): Promise<z.output<Schema>> {
  const endpoint = await openEndpoint(context, projectId)
  const model = otherModel || endpoint.model
  return askEndpoint({ ...endpoint, model, fetch: context.outbound }, question)
}
