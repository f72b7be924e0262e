import { seededRandom } from '../../../server/platform/random.js'

const DAY_MS = 86_400_000

const SYLLABLES = 'ba ko mi ne ru ta li so ve da pe un or al in ex ro ga'.split(' ')
const FILLERS = 'the a of to and is in my for your it can that with when please not'.split(' ')
const CHANNELS = ['web', 'web', 'web', 'app', 'app', 'email', 'partner']
const ROUTES = ['orders', 'returns', 'billing', 'account', 'search']

/** Invented words, some much commoner than others, so that few texts are alike. */
function writer(random) {
  const syllable = () => random.pick(SYLLABLES)
  const character = () => String.fromCodePoint(0x4e00 + random.between(0, 2999))
  const english = Array.from({ length: 4000 }, () => syllable() + syllable() + syllable())
  const chinese = Array.from({ length: 4000 }, () => character() + character())
  const common = (words) =>
    words[Math.floor(words.length ** (random.between(0, 9999) / 10_000)) - 1]
  return (count, isChinese) =>
    Array.from({ length: count }, () => {
      if (isChinese) return common(chinese) + (random.chance(0.15) ? '，' : '')
      return `${random.chance(0.4) ? random.pick(FILLERS) : common(english)}${random.chance(0.08) ? '.' : ''} `
    }).join('')
}

function lengthOfChat(random) {
  if (random.chance(0.001)) return 100
  return random.pick([1, 1, 1, 2, 2, 3, 5])
}

function stepsOf(random, write) {
  if (!random.chance(0.3)) return []
  const output = JSON.stringify({ rows: write(random.chance(0.005) ? 8000 : 30) })
  const error = random.chance(0.03) ? 'upstream failed' : undefined
  return [{ kind: 'tool', name: 'look_up', input: '{}', output, error }]
}

/**
 * Chats over the days up to `end`, oldest first, as `{ trace, events }`. A fifth are in Chinese, one
 * in a thousand has 100 turns, some tool results are 50 kB, and there are five segments.
 */
export function* traffic(count, end, { seed = 7_654_321, days = 30 } = {}) {
  const random = seededRandom(seed)
  const write = writer(random)
  for (let made = 0; made < count;) {
    const progress = made / count
    const isChinese = random.chance(0.2)
    const conversationId = random.hex(12)
    const shared = {
      conversationId,
      userId: `user-${random.between(1, Math.ceil(count / 10))}`,
      model: random.pick(['small', 'small', 'large']),
      details: { promptVersion: `v${1 + Math.floor(progress * 3)}` },
      segments: {
        channel: random.pick(CHANNELS),
        route: random.pick(ROUTES),
        tenant: `tenant-${Math.floor(51 ** (random.between(0, 999) / 1000))}`,
      },
    }
    const history = []
    const turns = Math.min(lengthOfChat(random), count - made)
    for (let turn = 0; turn < turns; turn++, made++) {
      const asksAgain = turn > 0 && random.chance(0.08)
      const question = asksAgain ? history.at(-2).content : write(random.between(8, 30), isChinese)
      history.push({ role: 'user', content: question })
      const trace = {
        ...shared,
        id: random.hex(32),
        startedAt: Math.round(end - 3_600_000 - (1 - progress) * days * DAY_MS + turn * 20_000),
        input: history.slice(),
        output: write(random.between(40, 160), isChinese),
        steps: stepsOf(random, write),
        finishReason: random.chance(0.01) ? 'length' : 'stop',
        latencyMs: 300 + random.between(1, 60) * random.between(1, 60),
        tokens: { input: random.between(100, 2000), output: random.between(20, 400) },
      }
      history.push({ role: 'assistant', content: trace.output })
      yield { trace, events: eventsOf(random, trace.id) }
    }
  }
}

function eventsOf(random, traceId) {
  const vote = (value) => ({ id: 'vote', type: 'vote', traceId, voter: 'v', revision: 1, value })
  if (random.chance(0.03)) return [vote('down')]
  if (random.chance(0.03)) return [vote('up')]
  return random.chance(0.01) ? [{ id: 'handoff', type: 'handoff', traceId }] : []
}
