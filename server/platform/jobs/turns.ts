/** The work of one kind at one priority. */
export interface Line {
  kind: string
  priority: number
}

/** By priority: how many batches may pass before it gets one, so that no flood starves it. */
const PATIENCE = [0, 2, 10]

export const nameOf = ({ kind, priority }: Line) => `${kind} ${priority}`

/** Decides which line goes next: by priority, and within one, each kind in turn. */
export function createTurns() {
  const lastTurns = new Map<string, number>()
  const timesPassed = new Map<number, number>()
  let turn = 0

  const lastTurnOf = (line: Line) => lastTurns.get(nameOf(line)) ?? 0
  const isOverdue = ({ priority }: Line) =>
    priority > 0 && (timesPassed.get(priority) ?? 0) >= (PATIENCE[priority] ?? 0)

  return function next(lines: Line[]): Line | undefined {
    const ordered = lines.toSorted(
      (a, b) => a.priority - b.priority || lastTurnOf(a) - lastTurnOf(b),
    )
    const chosen = ordered.find(isOverdue) ?? ordered[0]
    if (!chosen) return undefined
    lastTurns.set(nameOf(chosen), ++turn)
    for (const priority of new Set(lines.map((line) => line.priority))) {
      const passed = priority > chosen.priority ? 1 : 0
      timesPassed.set(priority, (timesPassed.get(priority) ?? 0) + passed)
    }
    timesPassed.set(chosen.priority, 0)
    return chosen
  }
}
