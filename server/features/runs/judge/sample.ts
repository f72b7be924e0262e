import { hash } from 'node:crypto'

const STRATA = ['channel', 'route', 'tenant', 'model', 'promptVersion', 'variant']
/** Each value of a segment is due one trace a draw, and a segment with many values this many in all. */
const MOST_DUE_A_SEGMENT = 10

export interface Candidate {
  key: string
  segments: Record<string, string | undefined>
  /** The share that the settings give it. */
  share: number
}

export interface Chosen {
  judgeId: string
  key: string
  probability: number
  /** Even on [0, 1), and fixed for the trace and the judge. */
  lot: number
}

/** One judge's sample of the traces that it is offered. Only those that may yet be chosen are held. */
export function stratifiedSample(judgeId: string) {
  const strata = STRATA.map((name) => ({ name, sizes: new Map<string | undefined, number>() }))
  const held: (Candidate & { lot: number })[] = []

  // It can only fall as more traces are offered.
  function probabilityOf({ segments, share }: Candidate): number {
    const floors = strata.map(({ name, sizes }) => {
      const due = Math.min(1, MOST_DUE_A_SEGMENT / sizes.size)
      return due / (sizes.get(segments[name]) ?? 1)
    })
    return share === 0 ? 0 : Math.max(share, ...floors)
  }

  return {
    offer(candidate: Candidate): void {
      for (const { name, sizes } of strata) {
        const value = candidate.segments[name]
        sizes.set(value, (sizes.get(value) ?? 0) + 1)
      }
      const lot = hash('sha256', judgeId + candidate.key, 'buffer').readUInt32BE() / 2 ** 32
      if (lot < probabilityOf(candidate)) held.push({ ...candidate, lot })
    },

    chosen(): Chosen[] {
      return held
        .map((one) => ({ judgeId, key: one.key, lot: one.lot, probability: probabilityOf(one) }))
        .filter(({ lot, probability }) => lot < probability)
    },
  }
}

/**
 * Priority sampling: the first one left out sets the factor by which every probability falls. Each
 * is then the chance of being kept given the others' lots, so weighting by its inverse is unbiased.
 */
export function withinBudget(chosen: Chosen[], most: number): Chosen[] {
  const rankOf = ({ lot, probability }: Chosen) => lot / probability
  const ranked = chosen.toSorted((first, second) => rankOf(first) - rankOf(second))
  const leftOut = ranked[most]
  const factor = leftOut ? rankOf(leftOut) : 1
  return ranked.slice(0, most).map((one) => ({ ...one, probability: one.probability * factor }))
}
