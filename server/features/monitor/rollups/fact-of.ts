import { SIGNAL_KINDS } from '../../../contract/signals.js'
import { OUTCOMES } from '../../../contract/traces.js'
import { kindsOf, VOTED, withShares } from '../../traces/index.js'
import { callsOf } from './calls-of.js'
import { LISTS, type Admit } from './caps.js'
import type { Fact, Usage } from './fact.js'
import type { Answer, ModelCall } from './read-answers.js'
import { addSums } from './sums.js'

const BUILT_IN = new Set<string>(SIGNAL_KINDS)
const RESERVED = new Set<string>([VOTED, ...OUTCOMES])
const DEFAULT_OPERATION = 'chat'
const OTHER_OPERATION = 'other'
/** Past this a square is not exact, and taking it back would leave its error in the sums. */
const LARGEST_SCORE = 1e7

/** `admit` says which names and values are within their caps. */
export function factOf(answer: Answer, admit: Admit): Fact {
  const { projectId, environment, at } = answer
  const segments = Object.entries(answer.segments).filter(
    ([name, value]) => name !== 'environment' && value !== '' && admit.segment(name, value),
  )
  const signals = signalsOf(answer, admit)
  const scores = (answer.scores ?? []).filter(
    ({ name, value }) => Math.abs(value) <= LARGEST_SCORE && admit.member(LISTS.scores, name),
  )
  return {
    projectId,
    environment,
    at,
    weight: answer.selected ? 0 : 1 / answer.samplingRate,
    segments: Object.fromEntries(segments),
    variant: answer.segments.variant,
    userHash: answer.userHash ?? undefined,
    conversationKey: answer.conversationKey ?? undefined,
    signals: signals.map(([kind]) => kind),
    unverified: signals.flatMap(([kind, verified]) => (verified ? [] : kind)),
    outcomes: answer.outcomes ?? undefined,
    reportsOutcome: answer.reportsOutcome || undefined,
    latencyMs: answer.latencyMs ?? undefined,
    scores: scores.map(({ name, value, samplingRate }) => ({
      name,
      value,
      weight: 1 / samplingRate,
    })),
    usage: summed(callsOf(answer).map((call) => usageOf(call, answer, admit))),
  }
}

/** One entry for each model and operation, however many calls a run makes. */
function summed(calls: Usage[]): Usage[] {
  const totals: Usage[] = []
  for (const call of calls) {
    const total = totals.find((one) => one.model === call.model && one.operation === call.operation)
    if (total) addSums(total.sums, call.sums)
    else totals.push(call)
  }
  return totals
}

function signalsOf({ signals }: Answer, admit: Admit): [string, boolean][] {
  const found = Object.entries(signals ?? {}).filter(
    ([kind]) => BUILT_IN.has(kind) || (!RESERVED.has(kind) && admit.member(LISTS.signals, kind)),
  )
  const votes = found.filter(([kind]) => kindsOf(VOTED).includes(kind))
  if (votes.length > 0) found.push([VOTED, votes.some(([, verified]) => verified)])
  return found.sort(([first], [second]) => (first < second ? -1 : 1))
}

function usageOf(call: ModelCall, answer: Answer, admit: Admit): Usage {
  const model = call.model ?? answer.model ?? ''
  // Instrumentation names a call after what it does and its model, as in "chat gpt-4o".
  const [verb] = call.name === model ? [] : call.name.split(' ')
  const operation = answer.segments.operation || verb || DEFAULT_OPERATION
  const { input, output, cacheRead, cacheWrite, estimated } = withShares(call.tokens ?? {})
  const writesNothing = /embed|rerank/i.test(`${model} ${operation}`)
  const isCounted = typeof input === 'number' && (typeof output === 'number' || writesNothing)
  const guessed = estimated && { estimated: 1, cacheUnknown: cacheRead ? 0 : input }
  const counts = { input, output, cacheRead, cacheWrite, ...guessed }
  const known = Object.entries(counts).flatMap(([part, count]) =>
    count ? [[part, count] as const] : [],
  )
  return {
    model: model && admit.member(LISTS.models, model) ? model : '',
    operation: admit.member(LISTS.operations, operation) ? operation : OTHER_OPERATION,
    sums: { calls: 1, ...(isCounted ? Object.fromEntries(known) : { uncounted: 1 }) },
  }
}
