import type { Tokens } from '../../../contract/traces.js'
import { hasCount, sumTokens, TOKEN_KINDS } from '../../traces/index.js'
import type { Answer, ModelCall } from './read-answers.js'

/**
 * The calls to charge for. A trace's own count is its total: what its steps do not account for
 * goes to its own model, and steps that claim more give way to it.
 */
export function callsOf({ calls, tokens, model }: Answer): ModelCall[] {
  const steps = calls ?? []
  const counted = steps.filter((step) => hasCount(step.tokens))
  const uncounted = steps.filter((step) => !hasCount(step.tokens))
  const rest = difference(tokens, sumTokens(counted))
  const sides = [rest.input ?? 0, rest.output ?? 0]
  if (counted.length > 0 && sides.every((count) => count === 0)) return steps

  const ownCall = (among: ModelCall[], count: Tokens): ModelCall => {
    const step = among.findLast((one) => !model || (one.model ?? model) === model)
    return { name: step?.name ?? '', model: model ?? step?.model, tokens: count }
  }
  if (counted.length === 0 || sides.some((count) => count < 0)) return [ownCall(steps, tokens)]
  return [...counted, ownCall(uncounted, rest)]
}

function difference(whole: Tokens, part: Tokens): Tokens {
  const rest: Tokens = { estimated: whole.estimated }
  for (const kind of TOKEN_KINDS) {
    const count = whole[kind]
    if (typeof count !== 'number') continue
    const isSide = kind === 'input' || kind === 'output'
    const left = count - (part[kind] ?? 0)
    rest[kind] = isSide ? left : Math.max(0, left)
  }
  return rest
}
