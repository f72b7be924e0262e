import type { Signal } from '../../contract/signals.js'
import type { StoredSignals } from './stored-signals.js'
import type { Turn } from './turn.js'

/** The traces whose stored signals `outliveText` needs for this turn. */
export function keysToRecall({ key, previous }: Turn): string[] {
  return previous?.expired ? [key, previous.key] : [key]
}

/** Text that expired takes no signal with it and makes none. Votes can still be changed. */
export function outliveText(turn: Turn, found: Signal[], stored: StoredSignals): Signal[] {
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
