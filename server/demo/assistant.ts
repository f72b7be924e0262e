import type { Step } from '../contract/traces.js'
import type { Random } from '../platform/random.js'
import { en } from './script/en.js'
import { TOPIC_NAMES, TOPICS, type Script, type TopicName } from './script/topics.js'
import { zh } from './script/zh.js'

export const SCRIPTS = { en, zh }
export type Language = keyof typeof SCRIPTS

/** What one conversation is about. */
export type Details = Record<'product' | 'order' | 'city' | 'days', string>

export interface Reply {
  output: string
  steps: Step[]
  finishReason: 'stop' | 'length'
}

const FAULTY_IN_THE_SHOP: TopicName[] = ['refund', 'order', 'discount', 'sizing']

export function fill(text: string, values: Record<string, string>): string {
  return text.replaceAll(/\{(\w+)\}/g, (whole, name: string) => values[name] ?? whole)
}

export function inventDetails(script: Script, random: Random): Details {
  return {
    product: random.pick(script.products),
    order: `FH-${random.between(1000, 9999)}`,
    city: random.pick(script.cities),
    days: String(random.between(2, 6)),
  }
}

export function plainReply(output: string): Reply {
  return { output, steps: [], finishReason: 'stop' }
}

export interface Turn {
  script: Script
  topic: TopicName
  question: string
  details: Details
  faulty: boolean
}

export function replyOn(turn: Turn, random: Random): Reply {
  const { answers, fault } = turn.script.topics[turn.topic]
  const wrong = turn.faulty ? fault?.answer : undefined
  return {
    output: fill(wrong ?? random.pick(answers), turn.details),
    steps: [lookUp(turn, random)],
    finishReason: turn.faulty && TOPICS[turn.topic].fault?.cutOff ? 'length' : 'stop',
  }
}

function lookUp({ script, topic, question, details, faulty }: Turn, random: Random): Step {
  const { source } = TOPICS[topic]
  const fault = faulty ? TOPICS[topic].fault : undefined
  const durationMs = random.between(40, 420)
  if ('tool' in source) {
    const input = topic === 'stock' ? { item: details.product } : { order: details.order }
    const outcome = fault?.toolError
      ? { error: fault.toolError }
      : { output: fill(source.result, details) }
    return { kind: 'tool', name: source.tool, input: JSON.stringify(input), durationMs, ...outcome }
  }
  const pages = TOPIC_NAMES.flatMap((name) => {
    const { source: each } = TOPICS[name]
    return 'page' in each ? [{ id: each.page, content: script.topics[name].page }] : []
  })
  const best = pages.filter(({ id }) => id === (fault?.wrongPage ?? source.page))
  const others = pages.filter(
    (page) => page.id !== source.page && !best.includes(page) && random.chance(0.15),
  )
  const documents = [...best, ...others].map((page, rank) => ({
    ...page,
    score: (random.between(80, 94) - Math.min(rank, 4) * 17) / 100,
  }))
  return { kind: 'retrieval', name: 'search_help', input: question, documents, durationMs }
}

/** The shop's assistant. Until it is fixed, some topics always go wrong. */
export function replyTo(question: string, script: Script, random: Random, fixed: boolean): Reply {
  if (/\b(?:human|person|agent)\b|人工/i.test(question)) return plainReply(script.handedOver)
  const topic = TOPIC_NAMES.find((name) => script.topics[name].keywords.test(question))
  if (!topic) return plainReply(/thank|谢/i.test(question) ? script.welcome : script.unknown)
  const details = inventDetails(script, random)
  details.order = /(?:FH-)?\d{4,8}/i.exec(question)?.[0] ?? details.order
  details.product = namedIn(question, script.products) ?? details.product
  details.city = namedIn(question, script.cities) ?? details.city
  const faulty = !fixed && FAULTY_IN_THE_SHOP.includes(topic)
  return replyOn({ script, topic, question, details, faulty }, random)
}

function namedIn(question: string, names: string[]): string | undefined {
  return names.find((name) => question.toLowerCase().includes(name.toLowerCase()))
}
