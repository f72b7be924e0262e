import { isWithinMargin } from '../../server/features/runs/gate/non-inferiority.js'
import { seededRandom } from '../../server/platform/random.js'

/** The share of seeded candidates that pass. `flipping` of the cases flip either way, and `loss` more regress. */
export function passShare({ cases, flipping, loss, margin = 0.05, runs }) {
  const random = seededRandom(1_234_567 + cases)
  const verdicts = new Map()
  let passed = 0
  for (let run = 0; run < runs; run++) {
    const flips = { cases, regressions: 0, fixes: 0 }
    for (let index = 0; index < cases; index++) {
      if (!random.chance(flipping + loss)) continue
      flips[random.chance(flipping / 2 / (flipping + loss)) ? 'fixes' : 'regressions']++
    }
    const key = JSON.stringify(flips)
    if (!verdicts.has(key)) verdicts.set(key, isWithinMargin(flips, margin))
    if (verdicts.get(key)) passed++
  }
  return passed / runs
}
