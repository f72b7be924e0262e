import { timed } from '../measure.js'
import { LOADS } from './loads.js'
import { fillQueue, peopleOf } from './people.js'
import { onTimetable, Statuses } from './send.js'

const REVIEW_EVERY_MS = 250
const VOTE_EVERY_MS = 500
const MOST_FIRST_LABELS = 300

/** Gives the export and the refit something to read. */
async function labelFirst(instance, unvoted, count) {
  const labelled = []
  const first = peopleOf(instance, unvoted, (trace) => {
    labelled.push(trace)
    return 'pass'
  })
  for (let made = 0; made < count; made++) await first.reviewAs('first')
  return labelled
}

export async function measureReview(instance, { rate, traceIds }, options, report) {
  await fillQueue(instance, traceIds)
  const count = Math.min(MOST_FIRST_LABELS, options.traces / 10)
  const labelled = await labelFirst(instance, traceIds, count)

  for (const [name, load] of Object.entries(LOADS)) {
    if (!options.beside.includes(name)) continue
    await instance.settle()
    const statuses = new Statuses()
    let people

    async function meanwhile(work, verdictOf = () => 'pass') {
      people = peopleOf(instance, traceIds, verdictOf, statuses)
      const ended = new AbortController()
      const timeUp = AbortSignal.timeout(options.seconds * 1000)
      let rounds = 0
      const [ms] = await Promise.all([
        timed(async () => {
          for (; !timeUp.aborted; rounds++) await work()
        }).finally(() => ended.abort()),
        onTimetable(REVIEW_EVERY_MS, ended.signal, () => people.review()),
        onTimetable(VOTE_EVERY_MS, ended.signal, () => people.vote()),
      ])
      return { rounds, ms }
    }

    const own = await load({ instance, options, peak: rate, labelled, statuses, meanwhile })
    const memory = { 'peak MB': instance.peakMegabytes() }
    report(`Beside ${name}, ms`, { ...people.figures(), ...own, ...memory, statuses })
  }
}
