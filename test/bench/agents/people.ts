// Annotators who label, and end users who vote, timed while something else loads the server.
import { setTimeout as pause } from 'node:timers/promises'
import { quantile, rounded } from '../measure.js'
import { Statuses } from './send.js'

const LONGEST_SIGNAL_WAIT_MS = 60_000
const VOTES_A_REQUEST = 100
const MOST_QUEUED = 2000

export function downVote(traceId) {
  return { id: 'vote', type: 'vote', traceId, voter: 'v', revision: 1, value: 'down' }
}

/** A rule that the ranking can learn from the text, so that a refit gives a new model. */
export const learnableVerdict = (trace) => (/\bflights?\b/i.test(trace.answer) ? 'fail' : 'pass')

/** Votes down the oldest traces that have no vote, which leave `unvoted`. */
export async function fillQueue(instance, unvoted) {
  const votes = unvoted.splice(0, Math.min(MOST_QUEUED, unvoted.length / 2)).map(downVote)
  while (votes.length > 0) {
    await instance.call('POST', '/events', { events: votes.splice(0, VOTES_A_REQUEST) })
  }
  await instance.settle()
}

export function peopleOf(instance, unvoted, verdictOf, statuses = new Statuses()) {
  const times = { claim: [], read: [], save: [], 'vote to signal': [] }
  const idleAnnotators = []
  let annotators = 0
  let emptyClaims = 0

  /** Gives the body of a 200. A refusal is quick, so it is counted and never timed. */
  async function attempt(sending, kept = []) {
    const startedAt = performance.now()
    const reply = await sending().catch(() => ({ status: 'no reply' }))
    statuses.add(reply.status)
    if (reply.status !== 200) return
    kept.push(performance.now() - startedAt)
    return reply.body
  }
  const ask = (kept, method, path, body?) =>
    attempt(() => instance.api(method, `/api/v1${path}`, body), kept)

  async function reviewAs(annotator) {
    const claim = await ask(times.claim, 'POST', '/queue/claim', { annotator })
    if (claim && !claim.item) emptyClaims++
    if (!claim?.item) return
    const { traceId } = claim.item
    const view = await ask(times.read, 'GET', `/review/${traceId}`)
    if (!view) return
    const verdict = verdictOf(view.trace)
    await ask(times.save, 'POST', '/labels', { traceId, annotator, verdict })
  }

  return {
    statuses,
    reviewAs,

    /** Another annotator steps in while the others wait, or a stall would be timed only once. */
    async review() {
      const annotator = idleAnnotators.pop() ?? `annotator-${++annotators}`
      await reviewAs(annotator)
      idleAnnotators.push(annotator)
    },

    async vote() {
      const traceId = unvoted.pop()
      const startedAt = performance.now()
      const waited = () => performance.now() - startedAt
      if (!traceId || !(await attempt(() => instance.feedback([downVote(traceId)])))) return
      while (waited() < LONGEST_SIGNAL_WAIT_MS) {
        await pause(Math.max(50, waited() / 10))
        const trace = await ask([], 'GET', `/traces/${traceId}`)
        if (trace?.signals.some(({ kind }) => kind === 'thumb_down')) {
          return times['vote to signal'].push(waited())
        }
      }
      times['vote to signal'].push(Infinity)
    },

    /** The p95 and the longest of each kind of wait, in milliseconds. */
    figures() {
      const waits = Object.entries(times).map(([name, own]) => [name, describe(own)])
      return { ...Object.fromEntries(waits), ...(emptyClaims && { 'empty claims': emptyClaims }) }
    },
  }
}

function describe(times) {
  if (times.length === 0) return 'not timed'
  return `p95 ${rounded(quantile(times, 0.95))} (max ${rounded(Math.max(...times))} of ${times.length})`
}
