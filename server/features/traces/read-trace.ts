import { signal, type Signal } from '../../contract/signals.js'
import { traceView, type TraceView } from '../../contract/traces.js'
import type { Models } from '../../platform/database/types.js'
import { detailsWithTools, readHistories } from './read-histories.js'
import { readHistoryPage } from './read-history-page.js'
import { replayGaps } from './replay-gaps.js'

export async function readSignals(models: Models, traceKey: string): Promise<Signal[]> {
  const rows = await models.signal.findMany({ where: { traceKey }, orderBy: { kind: 'asc' } })
  return rows.map((row) => signal.parse(row))
}

export async function readTrace(models: Models, key: string): Promise<TraceView | null> {
  const [trace, signals, scores] = await Promise.all([
    models.trace.findUnique({ where: { key } }),
    readSignals(models, key),
    models.score.findMany({ where: { traceKey: key }, orderBy: { name: 'asc' }, take: 200 }),
  ])
  if (!trace) return null
  const chains = await readHistories(models, [trace.systemKey, trace.toolsKey])
  const history = await readHistoryPage(models, trace)
  const view = traceView.parse({
    ...trace,
    occurredAt: trace.occurredAt.toISOString(),
    systemPrompt: chains.get(trace.systemKey ?? '')?.[0]?.content ?? null,
    history: history.items,
    historyCursor: history.nextCursor,
    tokens: Object.assign({ input: null, output: null }, trace.tokens),
    details: detailsWithTools(trace, chains),
    signals,
    scores,
    lacks: [],
  })
  return { ...view, lacks: replayGaps(view) }
}
