import { setTimeout as pause } from 'node:timers/promises'
import { storeTraces, trace, vote } from '../builders.js'
import { HOUR, storeRegression } from '../regression.js'

async function until(isDone) {
  for (let tries = 0; !(await isDone()); tries++) {
    if (tries === 200) throw new Error(`This never came true: ${isDone}`)
    await pause(100)
  }
}

/** Traffic that expires, is erased, runs an experiment and opens an incident. */
export async function monitorTraffic(app, { admin, key }, receiver) {
  await admin('PUT', 'monitor/webhook', { url: `${receiver.url}/hooks/private-path` })
  receiver.respond = (response) => response.writeHead(404).end()
  await storeTraces(app, trace({ id: 'expired' }), trace({ id: 'erased', userId: 'leaver' }))
  await app.settle()
  await admin('POST', 'erasures', { userId: 'leaver', confirm: true })
  await admin('PATCH', 'settings/retention', { days: 1 })
  app.clock.advance(26 * HOUR)
  await until(async () => (await key('GET', 'traces/expired')).text === 'expired')
  await admin('PATCH', 'settings/retention', { days: 90 })

  const { hour } = await storeRegression(app, 'kiosk')
  await app.settle()
  app.clock.advance((hour + 1.25) * HOUR - app.clock.now().getTime())
  await until(async () => (await key('GET', 'monitor/incidents')).open === 1)

  const variants = ['baseline', 'short'].map((name) => ({ name, weight: 1, text: `Be ${name}.` }))
  await key('PUT', 'experiments/tone', {
    variants,
    primary: { metric: 'thumb_down', better: 'down' },
  })
  await key('PUT', 'monitor/prices', { model: 'small', from: null, input: 1, output: 2 })
  const segments = { variant: 'tone/1/short' }
  const tokens = { input: 900, output: 40 }
  await storeTraces(app, trace({ id: 'varied', userId: 'u1', model: 'small', segments, tokens }))
  await key('POST', 'scores', { scores: [{ id: 's', traceId: 'varied', name: 'csat', value: 4 }] })
  await app.feedback([vote('varied'), vote('never-sent')], { origin: 'https://shop.example' })

  const values = { 'input.value': 'Mail me at ann@example.com', 'output.value': 'Done.' }
  const attributes = Object.entries({ ...values, 'openinference.span.kind': 'LLM' }).map(
    ([name, stringValue]) => ({ key: name, value: { stringValue } }),
  )
  const span = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), name: 'chat', attributes }
  await fetch(`${app.url}/v1/traces`, {
    method: 'POST',
    headers: { authorization: 'Bearer sk_test', 'content-type': 'application/json' },
    body: JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }),
  })
  await app.settle()
}

/** A judge, a canary and Langfuse, each with a sealed credential. */
export async function connectServices(app, { admin, key }, { langfuse, model, target }) {
  await admin('PUT', 'model/endpoint', { baseUrl: model.url, model: 'big', key: 'model-key' })
  await admin('PATCH', 'settings/judges', { enabled: true, model: 'big' })
  const { categories } = await key('GET', 'categories')
  const categoryId = categories.find(({ name }) => name === 'Policy').id
  const judge = await admin('POST', 'judges', { categoryId })
  await admin('POST', `judges/${judge.id}/calibration`, {})

  const headers = { authorization: 'Bearer shop-key' }
  await admin('PUT', 'canary', { dataset: 'refunds', version: 1, target: { ...target, headers } })
  await until(async () => (await key('GET', 'canary/runs')).items.length > 0)

  const { url: baseUrl, publicKey, secretKey } = langfuse
  await admin('PUT', 'langfuse', { baseUrl, publicKey, secretKey })
  await admin('POST', 'langfuse/datasets/push', { name: 'refunds' })
  await admin('POST', 'labels', { traceId: 'varied', verdict: 'pass' })
  for (let round = 0; round < 3; round++) {
    await app.settle()
    app.clock.advance(HOUR / 12)
    await app.context.outbox.drain()
  }
  await app.settle()
}
