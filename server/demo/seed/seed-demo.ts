import type { BatchReply } from '../../contract/events.js'
import type { Category, CategoryList } from '../../contract/taxonomy.js'
import { DAY_MS } from '../../platform/clock.js'
import type { Api } from '../api.js'
import { CATEGORIES } from '../script/topics.js'
import { inventTraffic } from './invent-traffic.js'
import { seedLabels } from './seed-labels.js'
import { seedRuns } from './seed-runs.js'

const PRICE_CUT_DAYS = 3

function* batches<Entry>(entries: Entry[], size: number) {
  for (let start = 0; start < entries.length; start += size) {
    yield entries.slice(start, start + size)
  }
}

/** Ids come from a fixed seed, so a run that was interrupted can be repeated. */
export async function seedDemo(api: Api, now: number): Promise<void> {
  for (const price of inventPrices(now)) await api('PUT', '/monitor/prices', price)

  const invented = inventTraffic(now)
  const allTraces = invented.flatMap((each) => each.traces)
  const allEvents = invented.flatMap((each) => each.events)
  const allScores = invented.flatMap((each) => each.scores)
  for (const traces of batches(allTraces, 400)) await api('POST', '/traces', { traces })
  for (const scores of batches(allScores, 1000)) await api('POST', '/scores', { scores })
  for (const events of batches(allEvents, 100)) {
    const { rejected } = await api<BatchReply>('POST', '/events', { events })
    if (rejected[0]) throw new Error(`A demo event was rejected: ${rejected[0].reason}`)
  }

  const labels = invented.flatMap((each) => each.labels)
  await seedLabels(api, labels, await ensureCategories(api))
  await seedRuns(api, now)
}

function inventPrices(now: number) {
  const cutOn = new Date(now - PRICE_CUT_DAYS * DAY_MS).toISOString().slice(0, 10)
  return [
    { model: 'scripted-small', from: null, input: 1, cachedInput: 0.1, output: 5 },
    { model: 'scripted-large', from: null, input: 6, cachedInput: 0.6, output: 30 },
    { model: 'scripted-large', from: cutOn, input: 4, cachedInput: 0.4, output: 20 },
  ]
}

async function ensureCategories(api: Api): Promise<Category[]> {
  const { categories } = await api<CategoryList>('GET', '/categories')
  for (const [name, definition] of Object.entries(CATEGORIES)) {
    if (categories.some((category) => category.name === name)) continue
    categories.push(await api<Category>('POST', '/categories', { name, definition }))
  }
  return categories
}
