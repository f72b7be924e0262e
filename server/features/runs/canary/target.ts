import { remoteTarget, type RemoteTarget } from '../../../contract/targets.js'
import type { Context } from '../../../platform/context.js'
import { openCredential, sealCredential } from '../../../platform/credentials.js'
import type { Screen } from '../../traces/index.js'
import { callerOf, type CallTarget } from '../runner/index.js'
import { questionOf } from '../runner/sent-case.js'
import { beginCall, endCall } from './traffic.js'

const useOf = (projectId: number, host: string) => ({ projectId, address: `canary:${host}` })

export async function sealTarget({ secrets }: Context, projectId: number, target: RemoteTarget) {
  const { host } = new URL(target.type === 'http' ? target.url : target.baseUrl)
  const sealedTarget = await sealCredential(secrets, useOf(projectId, host), JSON.stringify(target))
  return { host, sealedTarget }
}

export async function openTarget(
  { secrets }: Context,
  { projectId, host, sealedTarget }: { projectId: number; host: string; sealedTarget: string },
): Promise<RemoteTarget> {
  const opened = await openCredential(secrets, useOf(projectId, host), sealedTarget)
  return remoteTarget.parse(JSON.parse(opened))
}

/** Calls through the outbound guard, and records each request so that its trace is recognised. */
export function canaryCaller(
  context: Context,
  projectId: number,
  target: RemoteTarget,
  screen: Screen,
): CallTarget {
  return async (evalCase, signal) => {
    const call = await beginCall(context, projectId)
    let traceId: string | undefined
    let answer: string | null = null
    const marks = { headers: call.headers, onTraceId: (id: string) => (traceId = id) }
    try {
      // An app that takes `{{id}}` as its conversation must not remember the last run.
      const fresh = { ...evalCase, id: call.conversationId }
      const reply = await callerOf(target, context.outbound, marks)(fresh, signal)
      answer = reply.text
      return reply
    } finally {
      await endCall(context, call, { question: questionOf(evalCase), answer, traceId }, screen)
    }
  }
}
