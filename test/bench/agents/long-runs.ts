import { longRun } from '../agent-traffic.js'
import { rounded, timed } from '../measure.js'
import { withInstance } from './instance.js'
import { downVote } from './people.js'
import { deliverSpans, onTimetable, Statuses } from './send.js'

const VOTE_EVERY_MS = 200
const WARM_UP_CALLS = 20

async function sendRun(instance, { bodies }) {
  const sent = { bytes: 0, ms: 0, statuses: new Statuses() }
  for (const body of bodies) {
    sent.bytes += body.length
    sent.ms += await timed(() => deliverSpans(instance.url, body, sent.statuses))
  }
  sent.ms += await timed(instance.settle)
  return sent
}

async function measureRun(instance, chats, calls, dialect) {
  await sendRun(instance, longRun(chats, { calls: WARM_UP_CALLS, dialect, seed: 2 }))
  const run = longRun(chats, { calls, dialect })
  const waits = []
  const ended = new AbortController()
  const [{ bytes, ms, statuses }] = await Promise.all([
    sendRun(instance, run).finally(() => ended.abort()),
    onTimetable(VOTE_EVERY_MS, ended.signal, async () => {
      waits.push(await timed(() => instance.feedback([downVote(crypto.randomUUID())])))
    }),
  ])
  const { answer, steps } = await instance.call('GET', `/traces/${run.traceId}`)
  const kept = steps.filter(({ kind }) => kind === 'model').length
  return {
    whole: answer === run.answer && kept === calls && !statuses.counts.partial ? 'yes' : 'NO',
    answer: answer === run.answer ? 'kept' : 'lost',
    'calls kept': kept,
    MB: rounded(bytes / 1e6),
    seconds: rounded(ms / 1000),
    'ms a MB': rounded(ms / (bytes / 1e6)),
    "another's longest vote, ms": rounded(Math.max(...waits)),
    'peak MB': instance.peakMegabytes(),
    statuses,
  }
}

/** Each run has a server of its own, so the peak of memory is that run's. */
export async function measureLongRuns(options, report) {
  for (const calls of options.calls) {
    for (const dialect of options.dialects) {
      await withInstance(options, async (instance) => {
        const figures = await measureRun(instance, options.chats, calls, dialect)
        report(`A run of ${calls} calls, ${dialect}`, figures)
      })
    }
  }
}
