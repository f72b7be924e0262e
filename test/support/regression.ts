import { storeTraces, trace } from './builders.js'

export const HOUR = 3_600_000

/** Three days' answers in this hour of the day. Today, most in `channel` are truncated. */
export async function storeRegression(app, channel, fields = {}) {
  const hour = Math.floor(app.clock.now().getTime() / HOUR)
  const traces = [2, 1, 0].flatMap((daysAgo) =>
    Array.from({ length: 120 }, (_, index) => {
      const isAffected = index % 2 === 1
      const isTruncated = index % 20 < (isAffected && daysAgo === 0 ? 16 : 2)
      return trace({
        startedAt: new Date((hour - 24 * daysAgo) * HOUR).toISOString(),
        finishReason: isTruncated ? 'length' : 'stop',
        model: 'small',
        ...fields,
        segments: { channel: isAffected ? channel : 'web', ...fields.segments },
      })
    }),
  )
  await storeTraces(app, ...traces)
  await app.settle()
  return { hour, traces }
}

export async function addCase(app, traceId, dataset) {
  const label = { traceId, annotator: 'ann', verdict: 'fail', note: 'Cut off mid-sentence' }
  await app.api('POST', '/api/v1/labels', label)
  await app.api('POST', `/api/v1/datasets/${dataset}/cases`, { traceIds: [traceId] })
}
