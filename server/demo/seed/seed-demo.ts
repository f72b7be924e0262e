import type { BatchReply } from '../../contract/events.js'
import type { Category, CategoryList } from '../../contract/taxonomy.js'
import { DAY_MS } from '../../platform/clock.js'
import type { Api } from '../api.js'
import { CATEGORIES } from '../script/topics.js'
import { inventTraffic } from './invent-traffic.js'
import { seedLabels } from './seed-labels.js'

const BATCH = 100
const PRICE_CUT_DAYS = 3

function* batches<Entry>(entries: Entry[]) {
  for (let start = 0; start < entries.length; start += BATCH) {
    yield entries.slice(start, start + BATCH)
  }
}

/** Ids come from a fixed seed, so a run that was interrupted can be repeated. */
export async function seedDemo(api: Api, now: number): Promise<void> {
  const invented = inventTraffic(now)
  for (const traces of batches(invented.flatMap((each) => each.traces))) {
    await api('POST', '/traces', { traces })
  }
  for (const events of batches(invented.flatMap((each) => each.events))) {
    const { rejected } = await api<BatchReply>('POST', '/events', { events })
    if (rejected[0]) throw new Error(`A demo event was rejected: ${rejected[0].reason}`)
  }
  for (const scores of batches(invented.flatMap((each) => each.scores))) {
    await api('POST', '/scores', { scores })
  }
  for (const price of inventPrices(now)) await api('PUT', '/monitor/prices', price)

  const labels = invented.flatMap((each) => each.labels)
  await seedLabels(api, labels, await ensureCategories(api))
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
