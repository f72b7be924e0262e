import { setTimeout as pause } from 'node:timers/promises'
import { residentMegabytes, rounded, timed } from '../measure.js'
import { fillQueue, learnableVerdict, peopleOf } from './people.js'
import { onTimetable } from './send.js'
import { startHalfPeak } from './steady.js'

const ANNOTATORS = 5
const READING_MS = 2000
const VOTE_EVERY_MS = 1000
const MINUTE_MS = 60_000

/** Half the peak, with annotators whose labels keep changing the model. Nothing is sent twice. */
export async function soak(instance, { rate, traceIds }, options, report) {
  await fillQueue(instance, traceIds)
  const people = peopleOf(instance, traceIds, learnableVerdict)
  const { statuses } = people
  const stopTraffic = await startHalfPeak(instance, options, rate, statuses)
  const timeUp = AbortSignal.timeout(Math.round(options.minutes * MINUTE_MS))

  async function annotate(at) {
    await pause((at * READING_MS) / ANNOTATORS)
    while (!timeUp.aborted) {
      await people.reviewAs(`annotator-${at + 1}`)
      await pause(READING_MS)
    }
  }
  async function reportMinutes() {
    for (let minute = 1; minute <= options.minutes; minute++) {
      await pause(MINUTE_MS)
      const { backlog } = (await instance.api('GET', '/readyz')).body
      const MB = residentMegabytes(instance.pid)
      report(`Soak, minute ${minute}`, { backlog, MB, "people's statuses": statuses })
    }
  }
  await Promise.all([
    ...Array.from({ length: ANNOTATORS }, (_, at) => annotate(at)),
    onTimetable(VOTE_EVERY_MS, timeUp, () => people.vote()),
    reportMinutes(),
  ]).finally(stopTraffic)

  report('Soak, ms', {
    ...people.figures(),
    'traces/s': rounded(rate / 2),
    'peak MB': instance.peakMegabytes(),
    statuses,
    'only 200s': statuses.areAll200 ? 'yes' : 'NO',
  })
  if (!statuses.areAll200) process.exitCode = 1
  report('Soak', { 'seconds more to backlog 0': rounded((await timed(instance.settle)) / 1000) })
}
