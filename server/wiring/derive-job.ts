import { offerArrivedTraces } from '../features/datasets/index.js'
import { fetchNamedTraces, planScores } from '../features/langfuse/index.js'
import { noteStragglers } from '../features/privacy/index.js'
import { rankTraces } from '../features/queue/index.js'
import { checkRules, setAsideTestTraces } from '../features/runs/index.js'
import { deriveSignals, type SignalledTrace } from '../features/signals/index.js'
import type { Context } from '../platform/context.js'
import { enqueue } from '../platform/jobs/enqueue.js'
import type { JobHandler } from '../platform/jobs/run-batch.js'
import type { TurnLocks } from './derive-reach.js'
import { joinAliases } from './join-aliases.js'

/** Everything that follows from a change to a trace or its events, in one transaction. */
export function deriveJob(context: Context, turnLocks: TurnLocks): JobHandler<string> {
  const { clock, realtime } = context
  return async (sql, changedKeys) => {
    const traceKeys = await joinAliases(sql, changedKeys, clock.now())
    await setAsideTestTraces(sql, traceKeys)
    const traces = await deriveSignals(context, sql, traceKeys, checkRules)
    await rankTraces(sql, traces)

    const derivedKeys = traces.map(({ traceKey }) => traceKey)
    await enqueue(sql, 'rollup', keysToRollUp(traceKeys, traces), clock.now())
    await turnLocks.repeatUnlocked(sql, derivedKeys, clock.now())
    await offerArrivedTraces(sql, traceKeys, clock.now())
    await fetchNamedTraces(sql, traceKeys, clock.now())
    await noteStragglers(sql, traceKeys, traces, clock.now())
    await planScores(sql, derivedKeys, clock.now())

    const projectIds = new Set(traces.map(({ projectId }) => projectId))
    return () => projectIds.forEach((projectId) => realtime.changed(projectId, 'queue'))
  }
}

/** A neighbour counts as it did, unless its signals changed or it began or ceased to be a first turn. */
function keysToRollUp(changedKeys: string[], traces: SignalledTrace[]): string[] {
  const changed = new Set(changedKeys)
  return traces.flatMap(({ traceKey, signalsChanged, turn: { trace, previous } }) => {
    const mayHaveMoved = !previous || changed.has(previous.key)
    return trace && (changed.has(traceKey) || signalsChanged || mayHaveMoved) ? traceKey : []
  })
}
