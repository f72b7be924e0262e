import { logChoose } from '../../../platform/statistics/log-choose.js'
import { effectiveSize, totalWeight } from '../../../platform/statistics/weighted-share.js'
import { groupTexts } from '../../../platform/text/group-texts.js'
import type { Question } from './sample-questions.js'

/** The chance of listing any topic when nothing has changed. */
const FALSE_ALARM_RATE = 0.05
const LEAST_GROWTH = 1.5
/** Grouping by words always lets a few strays in, so a new topic need not start from none. */
const GROWTH_OF_NEW = 10
const TYPICAL_SHARE = 0.8
const EXAMPLES = 3

export type GrowingTopic = Awaited<ReturnType<typeof growingTopics>>[number]

/** Both periods are grouped together, in an order that does not tell them apart. */
export async function growingTopics(earlier: Question[], later: Question[]) {
  const isLater = new Set(later)
  const groups = await groupTwice([...earlier, ...later].sort((a, b) => a.rank - b.rank))
  const sizes = {
    before: Math.round(effectiveSize(earlier)),
    after: Math.round(effectiveSize(later)),
  }
  const listed = new Set<Question>()
  const topics = []
  for (const { name, members } of groups) {
    const recent = members.filter((question) => isLater.has(question))
    const older = members.filter((question) => !isLater.has(question))
    const before = presenceOf(older, earlier)
    const after = presenceOf(recent, later)
    const hits = { before: before.share * sizes.before, after: after.share * sizes.after }
    if (after.share < LEAST_GROWTH * before.share) continue
    if (chanceOfGrowth(hits, sizes) >= FALSE_ALARM_RATE / groups.length) continue
    const isRepeat = recent.filter((question) => listed.has(question)).length > recent.length / 2
    if (isRepeat) continue
    for (const question of recent) listed.add(question)
    const isNew = after.share >= GROWTH_OF_NEW * before.share
    topics.push({ name, isNew, before, after, exampleKeys: examplesOf(recent) })
  }
  return topics.sort((a, b) => growthOf(b) - growthOf(a))
}

function growthOf({ before, after }: Record<'before' | 'after', { share: number }>): number {
  return after.share - before.share
}

/** A small topic is lost among large ones, and shows once their typical members are set aside. */
async function groupTwice(questions: Question[]) {
  const groups = await groupTexts(questions)
  const typical = new Set(
    groups.flatMap(({ members }) => members.slice(0, Math.ceil(TYPICAL_SHARE * members.length))),
  )
  return [...groups, ...(await groupTexts(questions.filter((question) => !typical.has(question))))]
}

function presenceOf(members: Question[], all: Question[]) {
  return { count: members.length, share: totalWeight(members) / totalWeight(all) }
}

/** Spread over the members, since the most typical ones are nearly the same question. */
function examplesOf(members: Question[]): string[] {
  const keys = [...new Map(members.map(({ text, key }) => [text, key])).values()]
  const stride = Math.max(1, Math.floor(keys.length / (EXAMPLES + 1)))
  return keys.filter((_, index) => index % stride === 0).slice(0, EXAMPLES)
}

type Counts = Record<'before' | 'after', number>

/** Fisher's exact test, one-sided. */
function chanceOfGrowth(hits: Counts, sizes: Counts): number {
  const observed = Math.round(hits.after)
  const total = Math.round(hits.before) + observed
  const ways = logChoose(sizes.before + sizes.after, total)
  let chance = 0
  for (let later = observed; later <= Math.min(total, sizes.after); later++) {
    chance += Math.exp(
      logChoose(sizes.after, later) + logChoose(sizes.before, total - later) - ways,
    )
  }
  return chance
}
