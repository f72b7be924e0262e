import { fill, inventDetails, plainReply, type Language, type Turn } from '../assistant.js'
import type { TopicName } from '../script/topics.js'
import { openChat, type Chat, type Visit } from './open-chat.js'

const REACTIONS = ['vote', 'vote', 're-ask', 're-ask', 'abandon', 'handoff', 'none'] as const

/** Who asks, and how the assistant fares with them. */
export interface Audience {
  channels: string[]
  languages: Language[]
  topics: readonly TopicName[]
  /** How many topics a conversation may cover. */
  topicCounts: number[]
  faultRate: number
  /** How many reactions are drawn after a faulty answer. */
  reactionCount: number
}

/** One invented visit to the shop: its traces, what the user did, and each trace's right label. */
export function inventConversation(visit: Visit & { audience: Audience }) {
  const { audience, plot, words } = visit
  const chat = openChat(visit, plot.pick(audience.channels), plot.pick(audience.languages))
  const { script } = chat
  const details = inventDetails(script, words)
  const topics = new Set(
    Array.from({ length: plot.pick(audience.topicCounts) }, () => plot.pick(audience.topics)),
  )

  for (const topic of topics) {
    const { questions, fault } = script.topics[topic]
    const question = fill(words.pick(questions), details)
    const faulty = Boolean(fault) && plot.chance(audience.faultRate)
    const turn = { script, topic, question, details, faulty }
    const opener = chat.record.traces.length === 0 ? words.pick(script.openers) : ''
    chat.answer(opener + question, turn, words.chance(faulty ? 0.27 : 0.008))
    if (faulty) {
      reactToFault(chat, turn, visit)
      return chat.record
    }
    if (plot.chance(0.12)) chat.vote('up')
    // People also dislike answers that are right.
    else if (plot.chance(0.01)) chat.vote('down')
    if (plot.chance(0.05)) chat.report({ type: 'copy' })
  }
  if (plot.chance(0.9)) chat.score('resolved', true)
  if (plot.chance(0.15)) chat.score('converted', true)
  if (plot.chance(0.2)) chat.say(words.pick(script.thanks), plainReply(script.welcome))
  chat.report({ type: 'leave', dwellMs: plot.between(15_000, 90_000) })
  return chat.record
}

function reactToFault(chat: Chat, turn: Turn, visit: Visit & { audience: Audience }) {
  const { script, topic, question } = turn
  const { audience, plot, words } = visit
  const reactions = new Set(
    Array.from({ length: audience.reactionCount }, () => plot.pick(REACTIONS)),
  )
  if (reactions.has('vote')) {
    const comments = script.topics[topic].fault?.comments ?? []
    chat.vote('down', words.chance(0.7) ? words.pick(comments) : undefined)
  }
  if (reactions.has('re-ask')) {
    const again = fill(plot.pick(script.reAsks), { question })
    chat.answer(again, { ...turn, faulty: plot.chance(0.25) }, false)
  }
  if (reactions.has('handoff')) {
    if (plot.chance(0.6)) chat.report({ type: 'handoff' })
    else chat.say(words.pick(script.askForPerson), plainReply(script.handedOver))
  } else if (reactions.has('abandon') && !reactions.has('re-ask')) {
    const streaming = topic !== 'sizing'
    chat.report({ type: 'leave', streaming, dwellMs: streaming ? undefined : 900 })
  }
}
