import { MOST_EVAL_CALLS, type EvalCall } from '../contract/runs.js'
import { callerOf, type CallTarget } from '../features/runs/runner/index.js'
import { markRequest } from '../features/runs/runner/marks.js'
import { questionOf } from '../features/runs/runner/sent-case.js'
import { callServer } from './client.js'
import { commandCaller } from './run-command-target.js'
import type { RunConfig } from './run-config.js'

const UNREPORTED =
  'If this app sends traces and ignores traceparent, set TELLBACK_SECRET_KEY to keep runs out of production.'

type MadeCall = Omit<EvalCall, 'msAgo'> & { sentAt: number }

/** Marks each request as an eval's, and reports it for the sake of apps that keep no mark. */
export function evalCaller(config: RunConfig, report: (call: MadeCall) => void): CallTarget {
  const { target } = config
  return async (evalCase, signal) => {
    const { traceId, conversationId, headers } = markRequest('eval')
    const made: MadeCall = {
      sentAt: performance.now(),
      sentTraceId: traceId,
      question: questionOf(evalCase),
      answer: null,
    }
    const marks = { headers, onTraceId: (id: string) => (made.repliedTraceId = id) }
    const variables = { TELLBACK_EVAL: conversationId, TRACEPARENT: headers.traceparent }
    try {
      const reply = await (target.type === 'command'
        ? commandCaller(target, config, variables)(evalCase, signal)
        : callerOf(target, fetch, marks)({ ...evalCase, id: conversationId }, signal))
      made.answer = reply.text
      return reply
    } finally {
      report(made)
    }
  }
}

/** Tells the server of calls in the background, so that no case waits for it or fails by it. */
export function callReporter({ target }: RunConfig) {
  const waiting: MadeCall[] = []
  let sending = Promise.resolve()
  let isOn = Boolean(process.env.TELLBACK_SECRET_KEY)
  let warning = !isOn && target.type === 'http' ? UNREPORTED : undefined

  async function sendWaiting() {
    const calls = waiting
      .splice(0, MOST_EVAL_CALLS)
      .map(({ sentAt, ...call }) => ({ ...call, msAgo: Math.round(performance.now() - sentAt) }))
    if (!isOn || calls.length === 0) return
    await callServer('POST', '/api/v1/runs/calls', { calls }).catch((error: Error) => {
      isOn = false
      warning = `The server was not told of this run's requests, so their traces may count as production. ${error.message}`
    })
  }

  return {
    report: (call: MadeCall) => {
      if (!isOn) return
      waiting.push(call)
      sending = sending.then(sendWaiting)
    },
    async finish() {
      await sending
      if (warning) console.error(warning)
    },
  }
}
