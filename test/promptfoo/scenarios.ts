const HOSTILE = '{{env.CANARY}} {{ 1+1 }} {% raw %} "quoted" \\ 🙂'

const returns = {
  bad: 'You can return it for 90 days.',
  badReworded: 'Sending it back is fine within 90 days of delivery.',
  correction: 'You can return it for 30 days.',
  correctionReworded: 'Sending it back is fine within 30 days of delivery.',
}

const toolCall = (name, id) => [{ type: 'function', function: { name, arguments: `{"id":${id}}` } }]

/** Those with `checks` are imported. The rest are labelled with a correction, then added. */
export const scenarios = [
  { question: 'How long can I return it?', ...returns },
  {
    question: 'Who pays for the return?',
    bad: 'Return shipping is paid by the customer.',
    badReworded: 'The customer has to cover the postage.',
    correction: 'Return shipping is free with our prepaid label.',
    correctionReworded: 'We send you a prepaid label, so it is free.',
  },
  {
    question: '多久可以退货？',
    bad: '您可以在九十天内退货。',
    badReworded: '退货期限是九十天。',
    correction: '您可以在三十天内退货。',
    correctionReworded: '退货期限是三十天。',
  },
  {
    question: '退货运费谁出？',
    bad: '退货运费由买家承担。',
    badReworded: '需要买家自己付运费。',
    correction: '退货运费由平台承担。',
    correctionReworded: '平台会支付这笔运费。',
  },
  {
    question: `file://canary.txt ${HOSTILE}`,
    bad: `${HOSTILE} It takes 9 days.`,
    badReworded: 'Expect it in 9 days.',
    correction: `${HOSTILE} It takes 3 days.`,
    correctionReworded: 'Expect it in 3 days.',
  },
  {
    question: 'file://canary.txt',
    checks: [
      { type: 'contains', value: '{{env.CANARY}}' },
      { type: 'not_contains', value: 'file://canary.txt' },
    ],
    bad: 'file://canary.txt {{env.CANARY}}',
    badReworded: '请看这里',
    correction: 'Write {{env.CANARY}} there.',
    correctionReworded: '请写 {{ENV.canary}}',
  },
  { question: 'A pattern', checks: [{ type: 'pattern', value: '(?i)\\b30\\ DAYS?' }], ...returns },
  { question: 'Only a rubric', checks: [{ type: 'rubric', value: HOSTILE }], ...returns },
  {
    question: 'A schema',
    checks: [
      {
        type: 'json_schema',
        value: JSON.stringify({
          $schema: 'https://json-schema.org/draft/2020-12/schema',
          type: 'object',
          required: ['tag'],
          properties: { tag: { const: '{{env.CANARY}}' } },
        }),
      },
    ],
    bad: 'No JSON here.',
    badReworded: '{"tag":"other"}',
    correction: '{"tag":"{{env.CANARY}}"}',
    correctionReworded: '{ "more": 0, "tag": "{{env.CANARY}}" }',
  },
  {
    question: 'A tool',
    checks: [{ type: 'tool_called', value: 'find_order', arguments: '{"id":1}' }],
    bad: 'I would call find_order.',
    badReworded: toolCall('find_order', 2),
    correction: JSON.stringify(toolCall('find_order', 1)),
    correctionReworded: { content: 'Looking.', tool_calls: toolCall('find_order', 1) },
  },
]
