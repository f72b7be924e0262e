import * as z from 'zod'
import type { ToolCall } from '../../../../contract/cases.js'
import { readToolCalls } from '../../../datasets/index.js'
import { joinSteps, reportedError, type StreamFormat } from './stream-format.js'

const responseEvent = z.object({
  type: z.string().startsWith('response.'),
  delta: z.unknown().optional(),
  item: z.unknown().optional(),
  response: z
    .object({ error: z.unknown().optional(), incomplete_details: z.unknown().optional() })
    .optional(),
})

/** The events of OpenAI's Responses API. */
export const responseEvents: StreamFormat = {
  knows: (event) => responseEvent.safeParse(event).success,
  read(events) {
    const texts = ['']
    const toolCalls: ToolCall[] = []
    let isFinished = false
    for (const event of events) {
      const { type, delta, item, response } = responseEvent.safeParse(event).data ?? {}
      if (type === 'response.failed' || type === 'response.incomplete') {
        throw reportedError(response?.error ?? response?.incomplete_details ?? type)
      }
      const isSpoken = type === 'response.output_text.delta' || type === 'response.refusal.delta'
      if (isSpoken && typeof delta === 'string') texts[texts.length - 1] += delta
      if (type === 'response.output_item.done') {
        toolCalls.push(...(readToolCalls([item]) ?? []))
        texts.push('')
      }
      if (type) isFinished = type === 'response.completed'
    }
    return { text: joinSteps(texts), toolCalls, isFinished }
  },
}
