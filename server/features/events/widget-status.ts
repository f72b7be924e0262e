import { refusalCode, type WidgetStatus } from '../../contract/widget.js'
import { DAY_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import { traceKeyOf } from '../traces/index.js'

/** A refusal that votes have outlived by this long is taken as mended. */
const MENDED_MS = 10 * 60_000

export async function readWidgetStatus(
  { db, clock }: Context,
  projectId: number,
): Promise<WidgetStatus> {
  const notes = await db.prisma.widgetNote.findMany({
    where: { projectId },
    orderBy: { at: 'desc' },
  })
  const voted = notes.find(({ kind }) => kind === 'vote')
  const votes = voted?.details ?? []
  const since = Math.max(clock.now().getTime() - DAY_MS, (voted?.at.getTime() ?? 0) - MENDED_MS)
  const joined = await db.prisma.trace.findFirst({
    where: { key: { in: votes.map((id) => traceKeyOf(projectId, id)) } },
    select: { id: true, source: true },
    orderBy: { source: 'asc' },
  })
  const latest = await db.prisma.trace.findMany({
    where: { projectId },
    select: { id: true, conversationId: true },
    orderBy: { occurredAt: 'desc' },
    take: 1000,
  })

  let state: WidgetStatus['state'] = 'no_events'
  if (notes.some(({ kind }) => kind === 'event')) state = 'no_vote'
  if (votes.length > 0) state = joined ? 'joined' : 'no_trace'
  return {
    state,
    voteTraceId: joined?.id ?? votes[0] ?? null,
    fromBrowser: joined?.source === 'browser',
    latestTraceId: latest[0]?.id ?? null,
    traces: {
      counted: latest.length,
      withoutConversation: latest.filter(({ conversationId }) => !conversationId).length,
    },
    refusals: notes.flatMap(({ kind, details: [detail = ''], at }) => {
      const code = refusalCode.safeParse(kind).data
      return code && at.getTime() > since ? { code, detail, at: at.toISOString() } : []
    }),
  }
}
