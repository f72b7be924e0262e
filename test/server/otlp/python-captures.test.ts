import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { traceKeyOf, userHashOf } from '../../../server/features/traces/index.js'
import { useTestServer } from '../../support/use-server.js'
import { post, read } from './requests.js'

const app = useTestServer()
const fixture = (name) => readFileSync(`test/fixtures/otlp-python/${name}`)
const captures = JSON.parse(fixture('expected.json').toString())

/** A structured answer is compared as data. */
const asData = (text) => (text?.startsWith('{') ? JSON.parse(text) : text)

test.each(Object.keys(captures))('%s gives its expected values', async (name) => {
  const { conversationId, userId, traces } = captures[name]
  const sent = await post(app, fixture(name), {
    'content-type': 'application/x-protobuf',
    // As LangSmith and LiteLLM send the documented header.
    authorization: `Bearer%20${app.secretKey}`,
  })
  expect(sent.status).toBe(200)
  for (const { traceId, answer, documents = [], ...expected } of traces) {
    const trace = await read(app, traceId)
    const tools = trace.steps.filter(({ kind }) => kind === 'tool')
    const found = trace.steps.flatMap((step) => step.documents ?? [])
    expect({
      conversationId: trace.conversationId,
      question: trace.question,
      answer: asData(trace.answer),
      toolNames: tools.map((tool) => tool.name),
      toolArguments: tools.map((tool) => JSON.parse(tool.input)),
      tokens: { input: trace.tokens.input, output: trace.tokens.output },
      signals: trace.signals.map(({ kind }) => kind),
      documents: found.map(({ content }) => content).sort(),
    }).toEqual({ ...expected, conversationId, answer: asData(answer), documents })

    const key = traceKeyOf(app.projectId, traceId)
    const row = await app.context.db.prisma.trace.findUnique({ where: { key } })
    expect(row.userHash).toBe(userId && userHashOf(app.context.secrets, app.projectId, userId))
    expect(JSON.stringify([trace, await read(app, `${traceId}/spans`)])).not.toContain('user-77')
  }
})
