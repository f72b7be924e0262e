import { explainRate } from '../../server/features/monitor/explain/explain-change.js'
import { measuresOf } from '../../server/features/monitor/rollups/measures.js'
import { addSums } from '../../server/features/monitor/rollups/sums.js'

const usual = [
  { channel: 'web', share: 0.6, rate: 0.08 },
  { channel: 'app', share: 0.3, rate: 0.12 },
  { channel: 'email', share: 0.1, rate: 0.16 },
]
const worse = (mix) => mix.map((part) => ({ ...part, rate: part.rate + 0.05 }))
const withPartner = (mix) => [
  ...mix.map((part) => ({ ...part, share: part.share * 0.86 })),
  { channel: 'partner', share: 0.14, rate: 0.46 },
]

/** What follows a period of `usual` traffic, and the cause that is then true. */
export const REPLAYS = {
  'a new hard channel': { cause: 'mix', after: withPartner(usual), prompt: 'v1' },
  'a regression': { cause: 'within', after: worse(usual), prompt: 'v2' },
  'a regression in one channel': {
    cause: 'within',
    after: usual.map((part) => (part.channel === 'email' ? { ...part, rate: 0.4 } : part)),
    prompt: 'v1',
  },
  'both at once': { cause: 'both', after: withPartner(worse(usual)), prompt: 'v2' },
  'a harmless new prompt': { cause: 'none', after: usual, prompt: 'v2' },
  'no change': { cause: 'none', after: usual, prompt: 'v1' },
}

/** Routes go with the channel, so that splitting by the wrong segment would mislead. */
function drawAnswers(random, mix, promptVersion, count) {
  return Array.from({ length: count }, () => {
    let left = 1
    const part = mix.find(({ share }) => random.chance(share / ((left -= share) + share))) ?? mix[0]
    const leansToBilling = part.channel === 'partner' ? 0.7 : 0.2
    const route = random.chance(leansToBilling) ? 'billing' : random.pick(['orders', 'returns'])
    const tenant = `tenant-${random.between(1, 40)}`
    return {
      segments: { channel: part.channel, route, tenant, promptVersion },
      failed: random.chance(part.rate),
    }
  })
}

export function drawReplay(random, { after, prompt }, count) {
  return {
    before: drawAnswers(random, usual, 'v1', count),
    after: drawAnswers(random, after, prompt, count),
  }
}

const countsOf = (signals) =>
  measuresOf({ weight: 1, signals, unverified: [], scores: [], usage: [] }).counts
const [PASSED, FAILED] = [countsOf([]), countsOf(['handoff'])]

/** The product's explanation of a replay, without a database. */
export function explainReplay(periods, options = {}) {
  const all = { before: {}, after: {} }
  const byName = {}
  for (const period of ['before', 'after']) {
    for (const { segments, failed } of periods[period]) {
      const counts = failed ? FAILED : PASSED
      addSums(all[period], counts)
      for (const [name, value] of Object.entries(segments)) {
        byName[name] ??= {}
        byName[name][value] ??= { value, before: {}, after: {} }
        addSums(byName[name][value][period], counts)
      }
    }
  }
  const segments = Object.entries(byName).map(([name, strata]) => ({
    name,
    strata: Object.values(strata),
  }))
  return explainRate({ all, segments }, 'handoff', { language: 'en', ...options })
}
