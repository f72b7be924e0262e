import { rowKey } from '../../../platform/database/row-key.js'
import type { Judge } from '../../datasets/index.js'

export type Verdict = Awaited<ReturnType<Judge>>

export interface VerdictStore {
  get: (key: string) => Promise<Verdict | undefined>
  set: (key: string, verdict: Verdict) => Promise<void>
}

/** Asks the judge once for each input. `scope` is what else a verdict depends on: its version. */
export function withVerdictCache(judge: Judge, scope: string[], store: VerdictStore): Judge {
  const underWay = new Map<string, Promise<Verdict>>()

  async function recallOrAsk(key: string, input: Parameters<Judge>[0]): Promise<Verdict> {
    const known = await store.get(key)
    if (known) return known
    const verdict = await judge(input)
    await store.set(key, verdict)
    return verdict
  }

  return (input) => {
    const key = rowKey(JSON.stringify([scope, input]))
    const verdict = underWay.get(key) ?? recallOrAsk(key, input).finally(() => underWay.delete(key))
    underWay.set(key, verdict)
    return verdict
  }
}
