import type { Signal } from '../../contract/signals.js'
import type { Sql } from '../../platform/database/types.js'
import type { Turn } from './turn.js'

type Stored = Map<string, Signal[]>

/** The stored signals of the turns that can no longer be detected afresh. */
export async function signalsNearExpiry(sql: Sql, turns: Turn[]): Promise<Stored> {
  const keys = turns.flatMap(({ key, trace, previous, next }) => {
    if (previous?.expired) return [key, previous.key]
    return trace?.expired || next?.expired ? [key] : []
  })
  if (keys.length === 0) return new Map()
  const { rows } = await sql.query<{ traceKey: string; signals: Signal[] }>(
    `SELECT "traceKey",
       jsonb_agg(jsonb_build_object('kind', kind, 'verified', verified, 'evidence', evidence)) AS signals
     FROM "Signal" WHERE "traceKey" = ANY($1::uuid[]) GROUP BY 1`,
    [keys],
  )
  return new Map(rows.map(({ traceKey, signals }) => [traceKey, signals]))
}

/** Text that expired takes no signal with it and makes none. Votes can still be changed. */
export function outliveText(turn: Turn, found: Signal[], stored: Stored): Signal[] {
  const { trace, previous, next } = turn
  const own = stored.get(turn.key) ?? []
  if (trace?.expired || next?.expired) {
    // A rule reads only the turn's own answer.
    const foundAfresh = trace?.expired ? ['vote'] : ['vote', 'rule']
    const held = own.filter(({ evidence }) => !foundAfresh.includes(evidence.code))
    const added = found.filter((signal) => !hasKind(held, signal) && !restsOnSilence(signal))
    return [...held, ...added]
  }
  if (!previous?.expired) return found
  const earlier = stored.get(previous.key) ?? []
  return found.filter(
    (signal) => !isTransfer(signal) || hasKind(own, signal) || !hasKind(earlier, signal),
  )
}

function hasKind(signals: Signal[], { kind }: Signal): boolean {
  return signals.some((signal) => signal.kind === kind)
}

function isTransfer({ kind, evidence }: Signal): boolean {
  return kind === 'handoff' && evidence.code === 'tool'
}

/** These hold only if the user did not say something, such as thanks. */
function restsOnSilence(signal: Signal): boolean {
  return signal.kind === 'abandon' || isTransfer(signal)
}
