// `npm run bench -- agents CHATS`: the main workload. docs/performance.md has the method.
import { availableParallelism, loadavg } from 'node:os'
import { measureIngest } from './agents/ingest.js'
import { withInstance } from './agents/instance.js'
import { measureLongRuns } from './agents/long-runs.js'
import { readOptions } from './agents/options.js'
import { measureReview } from './agents/review.js'
import { soak } from './agents/soak.js'

const ratioOf = (one, other) => Number((one / other).toFixed(2))

export async function run(args) {
  const { engines, against, ...options } = readOptions(args)
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]}`)
  for (const engine of engines) {
    const own = { ...options, engine, checkout: '.' }
    const theirs = against && (await measure({ ...own, ...against }))
    await measure(own, theirs)
  }
}

/** Runs one checkout's parts on one engine, and gives its traces a second. */
async function measure(options, rateToBeat?) {
  const { parts, engine, checkout } = options
  const name = checkout === '.' ? engine.name : `${engine.name}, ${checkout}`
  const report = (title, figures) => {
    const shown = Object.entries(figures).map(([label, figure]) => `${label} ${String(figure)}`)
    console.log(`[${name}] ${title}: ${shown.join('; ')}`)
  }
  const hasReplicas = parts.includes('replicas') && Boolean(engine.url)
  let rate

  if (hasReplicas || ['ingest', 'review', 'soak'].some((part) => parts.includes(part))) {
    await withInstance(options, async (instance) => {
      const filled = await measureIngest(instance, options, report)
      rate = filled.rate
      if (rateToBeat) report('Ingest', { 'times the other checkout': ratioOf(rate, rateToBeat) })
      if (parts.includes('review')) await measureReview(instance, filled, options, report)
      if (parts.includes('soak')) await soak(instance, filled, options, report)
    })
  }
  if (hasReplicas) {
    await withInstance({ ...options, replicas: 2 }, async (instance) => {
      const two = await measureIngest(instance, options, (title, figures) =>
        report(`Two replicas, ${title.toLowerCase()}`, figures),
      )
      report('Two replicas', { 'times one': ratioOf(two.rate, rate) })
    })
  }
  if (parts.includes('long')) await measureLongRuns(options, report)
  return rate
}
