import { DAY_MS } from '../../platform/clock.js'
import { EVERYDAY_TOPIC_NAMES, HARD_TOPIC_NAMES } from '../script/topics.js'
import { inventConversation, type Audience } from './invent-conversation.js'
import { seededRandom } from '../../platform/random.js'

const SEED = 20_240_611
const CONVERSATIONS_A_WEEK = 340
const NEW_CHANNEL_SHARE = 0.14
const NEW_CHANNEL_DAYS = 5
const NEW_PROMPT_DAYS = 4
/** Leaves a conversation the time to end. */
const LATEST_START_MS = 900_000

const COMMON_TOPICS = ['order', 'order', 'order', 'refund', 'refund', 'shipping', 'stock'] as const

const REGULARS: Audience = {
  channels: ['web', 'web', 'web', 'ios', 'android'],
  languages: ['en', 'en', 'zh'],
  topics: [...EVERYDAY_TOPIC_NAMES, ...COMMON_TOPICS],
  topicCounts: [1, 1, 1, 2, 2, 3, 5],
  faultRate: 0.14,
  reactionCount: 2,
}

const NEWCOMERS: Audience = {
  channels: ['marketplace'],
  languages: ['en', 'en', 'en', 'zh'],
  topics: HARD_TOPIC_NAMES,
  topicCounts: [1],
  faultRate: 0.65,
  reactionCount: 3,
}

/**
 * Two weeks in which the assistant stays as good as it was. In the second, a new channel brings
 * harder questions, and a new prompt arrives in time to take the blame.
 */
export function inventTraffic(now: number) {
  const random = seededRandom(SEED)
  const conversations: ReturnType<typeof inventConversation>[] = []
  const drawSeed = () => Number.parseInt(random.hex(7), 16) + 1

  function visit(audience: Audience, ageMs: number, plotSeed: number): number {
    const conversation = inventConversation({
      id: `demo-${conversations.length + 1}`,
      audience,
      startedAt: now - ageMs,
      promptVersion: ageMs < NEW_PROMPT_DAYS * DAY_MS ? 'v13' : 'v12',
      plot: seededRandom(plotSeed),
      words: random,
    })
    conversations.push(conversation)
    return conversation.traces.length
  }

  // Each plot recurs a week later in other words. At this volume, chance would blur the story.
  let regularAnswers = 0
  for (let count = 0; count < CONVERSATIONS_A_WEEK; count++) {
    const ageMs = random.between(LATEST_START_MS, 7 * DAY_MS)
    const plotSeed = drawSeed()
    visit(REGULARS, ageMs + 7 * DAY_MS, plotSeed)
    regularAnswers += visit(REGULARS, ageMs, plotSeed)
  }

  let newAnswers = 0
  while (newAnswers < NEW_CHANNEL_SHARE * (regularAnswers + newAnswers)) {
    const ageMs = random.between(LATEST_START_MS, NEW_CHANNEL_DAYS * DAY_MS)
    newAnswers += visit(NEWCOMERS, ageMs, drawSeed())
  }
  return conversations
}
