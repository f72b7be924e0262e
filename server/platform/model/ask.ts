import * as z from 'zod'
import { HttpProblem } from '../http/problem.js'

/** Under the 30 s that the console waits, so that a person sees the real cause. */
const TIMEOUT_MS = 28_000

export interface Question<Schema extends z.ZodType> {
  messages: { role: 'system' | 'user' | 'assistant'; content: string }[]
  schema: Schema
  timeoutMs?: number
}

export type Ask = <Schema extends z.ZodType>(
  question: Question<Schema>,
) => Promise<z.output<Schema>>

export interface Endpoint {
  baseUrl: string
  model: string
  key?: string
  fetch: typeof fetch
}

/** The endpoint replied 429. */
export class ModelBusy extends HttpProblem {
  constructor(
    detail: string,
    readonly waitMs?: number,
  ) {
    super(502, 'model_busy', detail)
  }
}

/** Asks once, for JSON that fits the schema. Failures are `HttpProblem`s. */
export async function askEndpoint<Schema extends z.ZodType>(
  { baseUrl, model, key = '', fetch }: Endpoint,
  { messages, schema, timeoutMs = TIMEOUT_MS }: Question<Schema>,
): Promise<z.output<Schema>> {
  const { OpenAI, APIError, APIConnectionTimeoutError } = await import('openai')
  const client = new OpenAI({
    baseURL: baseUrl,
    apiKey: 'unused',
    // The package adds headers from OPENAI_* variables, which are not meant for this endpoint.
    fetch: (url, init) => fetch(url, { ...init, headers: headersFor(key) }),
    timeout: timeoutMs,
    maxRetries: 0,
    logLevel: 'off',
  })
  const shape = { name: 'reply', schema: z.toJSONSchema(schema) }
  try {
    const completion = await client.chat.completions.create({
      model,
      messages,
      response_format: { type: 'json_schema', json_schema: shape },
    })
    const [choice] = completion.choices
    if (choice?.finish_reason === 'length') throw new Error('The reply was cut off')
    return schema.parse(JSON.parse(withoutFence(choice?.message.content ?? '')))
  } catch (error) {
    // The endpoint's own words are never passed on, because they may quote the key.
    if (error instanceof APIConnectionTimeoutError) {
      const detail = `The model did not reply within ${timeoutMs / 1000} s`
      throw new HttpProblem(504, 'model_timeout', detail)
    }
    if (error instanceof APIError) {
      if (error.cause instanceof HttpProblem) throw error.cause
      if (error.status) throw refusal(Number(error.status), error.headers as Headers | undefined)
      throw new HttpProblem(502, 'outbound_failed', `Cannot reach ${new URL(baseUrl).host}`)
    }
    const detail =
      "The model's reply is not the JSON that was asked for. Try again, or try another model."
    throw new HttpProblem(502, 'model_malformed', detail)
  }
}

function headersFor(key: string): Record<string, string> {
  const headers = { accept: 'application/json', 'content-type': 'application/json' }
  return key ? { ...headers, authorization: `Bearer ${key}` } : headers
}

function withoutFence(content: string): string {
  return content.trim().replace(/^```(json)?|```$/g, '')
}

const ADVICE: Record<number, string> = {
  400: 'Check that the model exists and supports structured output.',
  401: 'Check the key.',
  403: 'Check that the key may use this model.',
  404: 'Check the base URL, which often ends in /v1, and the name of the model.',
  429: 'Its rate limit or quota is used up. Try again later.',
}

function refusal(status: number, headers?: Headers): HttpProblem {
  const detail = `The model endpoint replied with status ${status}. ${ADVICE[status] ?? 'Try again later.'}`
  if (status !== 429) return new HttpProblem(502, 'model_refused', detail)
  const seconds = Number(headers?.get('retry-after'))
  return new ModelBusy(detail, seconds > 0 ? seconds * 1000 : undefined)
}
