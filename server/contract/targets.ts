import * as z from 'zod'

/** What a target is told of a case. It never sees the expected answer or the checks. */
const SENT_FIELDS = [
  'id',
  'question',
  'messages',
  'history',
  'prompt',
  'rootInput',
  'tools',
  'toolResults',
  'documents',
  'segments',
] as const
export type SentField = (typeof SENT_FIELDS)[number]

export const TEMPLATE_FIELD = /\{\{\s*([\w.]+)\s*\}\}/g

export const address = z
  .url({ protocol: /^https?$/, error: 'must start with http:// or https://', abort: true })
  .max(2048)
  .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'must not hold a user or a password')

export const headerValue = z
  .string()
  .trim()
  .max(8192)
  .regex(/^[ -~]*$/, 'must be one line of ASCII')

const headers = z.record(z.string().regex(/^[\w-]+$/), headerValue)

const bodyTemplate = z.record(z.string(), z.unknown()).superRefine((body, context) => {
  const named = [...JSON.stringify(body).matchAll(TEMPLATE_FIELD)]
  if (named.length === 0) context.addIssue('must name a field of the case, such as "{{question}}"')
  for (const [whole, name] of named) {
    if (SENT_FIELDS.some((field) => field === name)) continue
    context.addIssue(`${whole} is not one of ${SENT_FIELDS.join(', ')}`)
  }
})

/** Where things are in a JSON reply, as in `choices.0.message.content`. `.` is the whole reply. */
export const replyPaths = z.object({
  answerPath: z.string().min(1).max(256).optional(),
  toolCallsPath: z.string().min(1).max(256).optional(),
})
export type ReplyPaths = z.infer<typeof replyPaths>

export const httpTarget = z.strictObject({
  type: z.literal('http'),
  url: address,
  headers: headers.optional(),
  /** A string that is only `{{field}}` becomes that value. With no template, every field is sent. */
  body: bodyTemplate.optional(),
  ...replyPaths.shape,
})

export const openAiTarget = z.strictObject({
  type: z.literal('openai'),
  baseUrl: address,
  model: z.string().min(1).max(256),
  key: headerValue.optional(),
  headers: headers.optional(),
  /** Replaces the system prompt that the case recorded. */
  systemPrompt: z.string().max(200_000).optional(),
  /** Sent beside the messages, such as `temperature`. */
  parameters: z.record(z.string(), z.unknown()).optional(),
})

export const remoteTarget = z.discriminatedUnion('type', [httpTarget, openAiTarget])
export type RemoteTarget = z.infer<typeof remoteTarget>
