interface Revision {
  fails: boolean
  categoryIds: string[]
  isUndo: boolean
  at: number
}

export interface LabelHistory {
  annotator: string
  /** Oldest first. */
  revisions: Revision[]
}

export type Opinion = Pick<Revision, 'fails' | 'categoryIds'> & { annotator: string }

/** An undo takes back the latest revision that still stands. */
function notUndone(revisions: Revision[]): Revision[] {
  const standing: Revision[] = []
  for (const revision of revisions) {
    if (revision.isUndo) standing.pop()
    else standing.push(revision)
  }
  return standing
}

/**
 * What a trace's first two annotators said when the second one saved. A later revision, or a third
 * label, may have been made with the others in view. What was undone was a slip, and never counts.
 */
export function blindPair(labels: LabelHistory[]): Opinion[] {
  const [first, second] = labels
    .map(({ annotator, revisions }) => notUndone(revisions).map((one) => ({ ...one, annotator })))
    .toSorted(([a], [b]) => (a?.at ?? 0) - (b?.at ?? 0))
  const secondSaid = second?.[0]
  if (!secondSaid) return []
  const firstSaid = first?.findLast(({ at }) => at <= secondSaid.at)
  return firstSaid ? [firstSaid, secondSaid] : []
}
