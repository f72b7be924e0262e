import * as z from 'zod'
import { stringifyLongIntegers } from './long-integers.js'

/** A chat message as stored. Tool arguments stay text, so that no number in them is rounded. */
export const message = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.string(),
  /** What the model reasoned before it spoke. No signal reads it, and no export holds it. */
  reasoning: z.string().optional(),
  toolCalls: z
    .array(z.object({ id: z.string().optional(), name: z.string(), arguments: z.string() }))
    .optional(),
  toolCallId: z.string().optional(),
  /** The tool said that this result is a failure. */
  isError: z.boolean().optional(),
  name: z.string().optional(),
})
export type Message = z.infer<typeof message>

/** Any JSON value, kept as text. */
export const jsonText = z
  .unknown()
  .transform((value) => (typeof value === 'string' ? value : stringifyLongIntegers(value)))

/** A message in any provider's shape. The message reader tells the shapes apart. */
export const sentMessage = z
  .record(z.string(), z.unknown(), 'must be a message')
  .describe('A message of OpenAI, Anthropic, Gemini, Bedrock, LangChain, the AI SDK or ShareGPT')
