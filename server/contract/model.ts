import * as z from 'zod'
import { serviceUrl } from './common.js'

const baseUrl = serviceUrl.transform((url) => url.replace(/\/chat\/completions$/, ''))

export const modelEndpointInput = z.object({
  baseUrl,
  model: z.string().trim().min(1).max(200),
  /** Leave it out to keep the stored key. An empty one means that the endpoint needs none. */
  key: z
    .string()
    .trim()
    .max(4000)
    .regex(/^[!-~]*$/, 'must be ASCII, without spaces')
    .optional(),
})
export type ModelEndpointInput = z.output<typeof modelEndpointInput>

/** The address and the model are empty when no endpoint is set. */
export const modelEndpoint = z.object({
  baseUrl: z.string(),
  model: z.string(),
  hasKey: z.boolean(),
})
export type ModelEndpoint = z.output<typeof modelEndpoint>

export const modelStatus = z.object({ configured: z.boolean() })

export const modelSuggestions = z.object({
  groups: z.array(
    z.object({
      name: z.string(),
      definition: z.string(),
      traceIds: z.array(z.string()),
      labelIds: z.array(z.int()),
      sample: z.array(z.string()),
      source: z.literal('model'),
    }),
  ),
})
export type ModelSuggestions = z.output<typeof modelSuggestions>
