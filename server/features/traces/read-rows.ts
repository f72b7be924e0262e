import { conversationBatch, traceBatch } from '../../contract/traces.js'
import { bodyChecker } from '../../platform/http/checked-body.js'
import type { Secrets } from '../../platform/secrets.js'
import { threaded } from '../../platform/threads/threads.js'
import { draftFromSentConversation, draftFromTrace, type ChatDraft } from './draft.js'
import { rowBuilder } from './rows.js'
import { screenDraft, type Screen } from './screen.js'

/** A request's JSON, not yet parsed. */
export interface SentBody {
  holds: 'traces' | 'conversations'
  bytes: Uint8Array
}

interface Sent {
  projectId: number
  source: ChatDraft[] | SentBody
  now: Date
}

const checkTraces = bodyChecker(traceBatch)
const checkConversations = bodyChecker(conversationBatch)

function draftsOf(source: Sent['source']): { drafts: ChatDraft[]; unknownFields: string[] } {
  if (Array.isArray(source)) return { drafts: source, unknownFields: [] }
  if (source.holds === 'traces') {
    const { body, unknownFields } = checkTraces(source.bytes)
    return { drafts: body.traces.map(draftFromTrace), unknownFields }
  }
  const { body, unknownFields } = checkConversations(source.bytes)
  const drafts = body.conversations.map((sent, index) => ({
    ...draftFromSentConversation(sent, index),
    source: 'backend' as const,
  }))
  return { drafts, unknownFields }
}

/** From what was sent to masked rows, and the files of each turn. */
export function readRows(secrets: Secrets, screen: Screen, { projectId, source, now }: Sent) {
  const { drafts, unknownFields } = draftsOf(source)
  const screened = drafts.map((draft) => screenDraft(draft, screen))
  const rows = rowBuilder(secrets)(projectId, screened, now)
  const turns = screened.flatMap((draft) => draft.turns)
  const holders = turns.map(({ id, attachments }) => ({ id, attachments }))
  return { rows, holders, unknownFields }
}

export const readRowsAside = threaded(import.meta.url, readRows)
