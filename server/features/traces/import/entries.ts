import { createHmac } from 'node:crypto'
import type { ImportGroup } from '../../../contract/import.js'
import type { Secrets } from '../../../platform/secrets.js'
import type { ChatDraft } from '../draft.js'
import { userHashOf } from '../keys.js'
import { screenDraft, screenScore, type Screen } from '../screen.js'
import type { Imported } from './read-chat.js'
import type { ImportedVote } from './thumbs.js'

/** A group of rows as its reader understood it. */
export interface Read extends Imported {
  group: ImportGroup
  /** How the file wrote each time, by the instant that it was read as. */
  writtenTimes: Map<number, string>
}

/** What a later import knows a turn by. The digests are keyed, and outlast a change of masking. */
export interface Marks {
  name: string
  answerDigest: string | null
  writtenTime: string | null
}

type Vote = Omit<ImportedVote, 'traceId'>

/** A masked turn, under the id that its file gave it. */
export interface Turn extends Marks {
  id: string
  question: string | null
  answer: string | null
  historyLength: number
  time: number | null
  userHash: string | null
  vote?: Vote
}

/** A group of rows, masked and ready to be compared with what is stored. */
export interface Entry extends Read {
  /** Where each row lies in its file. */
  places: [string, ...string[]]
  turns: Turn[]
  hasIds: boolean
  hasConversationId: boolean
  /** Langfuse's ids name one trace wherever they appear. A file's own may be row numbers. */
  hasGlobalIds: boolean
}

/** An undated turn among dated ones would sort before them all, so it takes its neighbour's time. */
function withTimesFilled(draft: ChatDraft): ChatDraft {
  let last = draft.turns.find(({ startedAt }) => startedAt)?.startedAt
  const turns = draft.turns.map((turn) => {
    last = turn.startedAt ?? last
    return { ...turn, startedAt: last }
  })
  return { ...draft, turns }
}

/** An answer has one imported vote. Of several rows that continue it, a complaint wins. */
function voteOn({ votes }: Read, traceId: string, screen: Screen): Vote | undefined {
  const given = votes.filter((vote) => vote.traceId === traceId)
  const vote = given.find(({ value }) => value === 'down') ?? given[0]
  return vote && { ...vote, comment: vote.comment && screen.mask(vote.comment) }
}

export function entryMaker(secrets: Secrets, projectId: number, screen: Screen) {
  const key = secrets.keyFor('user-hash')
  const digest = (...parts: unknown[]) =>
    createHmac('sha256', key)
      .update(JSON.stringify(['import', projectId, ...parts]))
      .digest('hex')
      .slice(0, 32)
  const rowsOnLine = new Map<number, number>()
  function placeOf({ line, nth }: ImportGroup['rows'][number]): string {
    const earlier = rowsOnLine.get(line) ?? 0
    rowsOnLine.set(line, earlier + 1)
    return `${line}.${nth ?? earlier}`
  }

  return (read: Read): Entry => {
    const { layout, rows } = read.group
    const [first, ...others] = rows
    const hasGlobalIds = layout.startsWith('langfuse')
    const hasIds = hasGlobalIds || (layout !== 'messages' && rows.every(({ cells }) => cells.id))
    const hasConversationId = rows.some(({ cells }) => cells.conversation)
    const given = read.draft && withTimesFilled(read.draft)
    const draft = given && screenDraft(given, screen)

    const turns = (given?.turns ?? []).map((turn, index): Turn => {
      const { id, question, answer, historyLength, startedAt, userId } = turn
      const conversation = hasConversationId ? given?.conversationId : null
      const label = hasIds ? id : (conversation ?? { answer })
      return {
        id,
        name: hasGlobalIds ? digest(id) : digest(label, conversation, userId, question),
        answerDigest: answer === null ? null : digest(answer),
        writtenTime: (startedAt && read.writtenTimes.get(+startedAt)) ?? null,
        question: draft?.turns[index]?.question ?? null,
        answer: draft?.turns[index]?.answer ?? null,
        historyLength,
        time: startedAt ? +startedAt : null,
        userHash: userId ? userHashOf(secrets, projectId, userId) : null,
        vote: voteOn(read, id, screen),
      }
    })
    return {
      ...read,
      draft,
      scores: read.scores.map((score) => screenScore(score, screen)),
      places: [placeOf(first), ...others.map(placeOf)],
      turns,
      hasIds,
      hasConversationId,
      hasGlobalIds,
    }
  }
}
