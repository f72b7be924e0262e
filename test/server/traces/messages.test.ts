import { expect, test } from 'vitest'
import { withoutReasoning } from '../../../server/features/traces/index.js'
import { splitReasoning } from '../../../server/features/traces/messages/reasoning.js'
import { joinStream } from '../../../server/features/traces/messages/streams/join-stream.js'
import { assistant, user } from '../../support/builders.js'

const json = JSON.stringify
const frames = (events) => events.map((event) => `data: ${json(event)}\n\n`).join('')
const delta = (fields) => ({ choices: [{ index: 0, delta: fields }] })
const gemini = (part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })

const STREAMS = {
  'OpenAI chat': [
    delta({ reasoning_content: 'Hm' }),
    delta({ content: 'In ' }),
    delta({ content: 'May.' }),
  ],
  'split tags': ['<thi', 'nk>Hm</th', 'ink>In ', 'May.'].map((content) => delta({ content })),
  'OpenAI Responses': [
    { type: 'response.reasoning_summary_text.delta', delta: 'Hm' },
    { type: 'response.output_text.delta', delta: 'In ' },
    { type: 'response.output_text.delta', delta: 'May.' },
  ],
  Anthropic: [{ thinking: 'Hm' }, { text: 'In ' }, { text: 'May.' }].map((piece) => ({
    type: 'content_block_delta',
    delta: piece,
  })),
  Bedrock: [{ reasoningContent: { text: 'Hm' } }, { text: 'In ' }, { text: 'May.' }].map(
    (piece) => ({ contentBlockDelta: { delta: piece } }),
  ),
  Gemini: [{ text: 'Hm', thought: true }, { text: 'In ' }, { text: 'May.' }].map(gemini),
  'AI SDK': [
    { type: 'reasoning-delta', delta: 'Hm' },
    { type: 'text-delta', delta: 'In ' },
    { type: 'text-delta', delta: 'May.' },
  ],
  "an app's own": [
    { type: 'thinking', token: 'Hm' },
    { token: 'In ' },
    { token: 'May.' },
    { type: 'done', text: 'In May.' },
  ],
}

test.each(Object.entries(STREAMS))('joins a stream of %s, as chunks or frames', (_name, chunks) => {
  const message = { ...assistant('In May.'), reasoning: 'Hm' }
  expect(joinStream(json(chunks))).toEqual(message)
  expect(joinStream(`${frames(chunks)}data: [DONE]\n\n`)).toEqual(message)
  expect(joinStream(chunks.map((chunk) => frames([chunk])))).toEqual(message)
})

test('joins tokens, and leaves lists and prose alone', () => {
  expect(joinStream('["In ","May."]')).toEqual(assistant('In May.'))
  expect(joinStream('data: In\n\ndata:  May\n\n')).toEqual(assistant('In May'))
  for (const text of ['["Roses?","Tulips?"]', 'data: none', 'data: 4\nsource: the shop', '[]']) {
    expect(joinStream(text)).toBeUndefined()
  }
})

test.each([
  ['<think>\nHm\n</think>\n\nYes', 'Yes', 'Hm'],
  ['<thinking>A</thinking> <think>B</think>Yes', 'Yes', 'A\n\nB'],
  ['Hm\n</think>\n\nYes', 'Yes', 'Hm'],
  ['<think>Cut sho', '', 'Cut sho'],
  ['Write <think>so</think> first', 'Write <think>so</think> first', undefined],
  ['```\n</think>\n```', '```\n</think>\n```', undefined],
])('parts reasoning from the answer in %j', (text, content, reasoning) => {
  expect(splitReasoning(text)).toEqual({ content, reasoning })
})

test("an app's input loses the model's reasoning and nothing else", () => {
  const call = { type: 'tool_use', input: { reasoning: 'an argument' } }
  const sent = [
    user('<think> is what?'),
    { ...assistant([{ type: 'thinking', thinking: 'A' }, call]), reasoning_content: 'B' },
    { type: 'reasoning', summary: [{ text: 'C' }] },
    assistant('<think>D</think>A tag.'),
  ]
  const kept = [sent[0], assistant([call]), assistant('A tag.')]
  expect(withoutReasoning(json({ messages: sent }))).toBe(json({ messages: kept }))
  expect(withoutReasoning('{"reasoning": "high"}')).toBe('{"reasoning": "high"}')
})
