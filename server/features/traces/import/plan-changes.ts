import { isDeepStrictEqual } from 'node:util'
import type { Event } from '../../../contract/events.js'
import type { ImportCounts } from '../../../contract/import.js'
import { isJudgeScore, type ScoreInput } from '../../../contract/traces.js'
import type { ImportedRow, Score } from '../../../generated/prisma/client.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import type { ChatDraft } from '../draft.js'
import { traceKeyOf } from '../keys.js'
import { rowBuilder } from '../rows.js'
import type { Turn } from './entries.js'
import { FILE_VOTER, type Held } from './held-traces.js'
import type { Placed, Target } from './place-entries.js'
import { hasSameVote, isStartOf } from './same-turn.js'

const COMPARED = [
  'conversationId',
  'userHash',
  'systemKey',
  'question',
  'answer',
  'steps',
  'model',
  'segments',
  'text',
] as const

type HeldScore = Score & { isImported: boolean }

/** What a batch writes, and the counts of exactly that. */
export interface Changes {
  counts: ImportCounts
  drafts: ChatDraft[]
  votes: Event[]
  scores: ScoreInput[]
  /** Those that an earlier reading of the file gave, and this one does not. */
  staleScores: Score[]
  rows: Partial<ImportedRow>[]
}

/** The ids of the scores that a row's columns give. */
const ROW_SCORE = /^import(?::|$)/

function isReread(held: Held): boolean {
  return held.place !== null && !held.isShared
}

/** `row` is the trace as it would be stored. An older or poorer export takes nothing away. */
function replaces(row: Record<string, unknown>, turn: Turn, held: Held): boolean {
  const isPoorer =
    isStartOf(turn.answer, held.answer) ||
    turn.historyLength < held.historyLength ||
    (turn.time === null && +held.startedAt !== 0) ||
    (turn.userHash === null && held.userHash !== null)
  if (isPoorer && !isReread(held)) return false
  if ((turn.time ?? 0) !== +held.startedAt || (row.historyKey ?? null) !== held.historyKey)
    return true
  return COMPARED.some((column) => !isDeepStrictEqual(row[column] ?? null, held[column]))
}

/** Events are never edited, so a changed vote is a further revision. */
function voteChange(traceId: string, turn: Turn, held: Held | undefined): Event | undefined {
  if (held && hasSameVote(turn, held)) return undefined
  if (!turn.vote && !(held && isReread(held))) return undefined
  const revision = held?.vote ? held.vote.revision + 1 : 0
  return {
    ...(turn.vote ?? { value: 'none' }),
    id: revision === 0 ? FILE_VOTER : `${FILE_VOTER}-${revision}`,
    type: 'vote',
    traceId,
    voter: FILE_VOTER,
    revision,
    conversationId: undefined,
  }
}

function isSameScore({ name, value, label, comment }: ScoreInput, held: Score | undefined) {
  const outcome =
    typeof value === 'string' ? [null, value] : [value === null ? null : Number(value), label]
  const given = [name, comment, ...outcome].map((part) => part ?? null)
  return held && isDeepStrictEqual(given, [held.name, held.comment, held.value, held.label])
}

async function findScores(sql: Sql, keys: string[]) {
  const { rows } = await sql.query<HeldScore>(
    `SELECT *, EXISTS (SELECT FROM "ImportedRow" WHERE "traceKey" = score."traceKey" AND "scoreId" = score.id) AS "isImported"
     FROM "Score" score WHERE "traceKey" = ANY($1::uuid[])`,
    [keys],
  )
  return new Map(rows.map((score) => [score.traceKey + score.id, score]))
}

export async function planChanges(
  { secrets, clock }: Context,
  sql: Sql,
  { projectId, importId }: Target,
  placed: Placed[],
): Promise<Changes> {
  const keyOf = (id: string) => traceKeyOf(projectId, id)
  const buildRows = rowBuilder(secrets)
  const scored = placed.filter(({ entry, match }) => entry.scores.length > 0 || match.length > 0)
  const heldScores = await findScores(
    sql,
    scored
      .flatMap(({ entry, ids }) => [...ids, ...entry.scores.map(({ traceId }) => traceId)])
      .map(keyOf),
  )
  const rowScores = [...heldScores.values()].filter(({ id }) => ROW_SCORE.test(id))
  const counts = { traces: 0, votes: 0, scores: 0, added: 0, unchanged: 0, changed: 0 }
  const changes: Changes = {
    counts,
    drafts: [],
    votes: [],
    scores: [],
    staleScores: [],
    rows: [],
  }
  function count(isHeld: boolean, differs: boolean) {
    if (!isHeld) counts.added += 1
    else counts[differs ? 'changed' : 'unchanged'] += 1
  }

  /** Whether any of these scores is new or differs. */
  function planScores(given: ScoreInput[]): boolean {
    const kept = given.filter(({ id, name }) => !isJudgeScore(id) && !isJudgeScore(name))
    const scores = [...new Map(kept.map((score) => [score.id, score])).values()]
    const fresh = scores.filter(
      (one) => !isSameScore(one, heldScores.get(keyOf(one.traceId) + one.id)),
    )
    counts.scores += scores.length
    changes.scores.push(...fresh)
    return fresh.length > 0
  }

  function planLoneScores({ entry }: Placed) {
    for (const score of entry.scores) {
      const traceKey = keyOf(score.traceId)
      const held = heldScores.get(traceKey + score.id)
      count(Boolean(held), planScores([score]))
      if (held && !held.isImported) continue
      changes.rows.push({
        importId,
        traceKey,
        scoreId: score.id,
        place: entry.places[0],
        predates: false,
      })
    }
  }

  function planTurns({ entry, conversationId, ids, match }: Placed, given: ChatDraft) {
    const turns = given.turns.map((turn, index) => ({ ...turn, id: ids[index] ?? turn.id }))
    const draft = { ...given, conversationId, turns }
    const built = match.length > 0 ? buildRows(projectId, [draft], clock.now()).traces : undefined
    const written = new Set<string>()
    for (const [index, turn] of entry.turns.entries()) {
      const [traceId, held] = [ids[index] ?? turn.id, match[index]]
      const traceKey = keyOf(traceId)
      if (!held || replaces(JSON.parse(built?.get(traceKey) ?? '{}'), turn, held))
        written.add(traceId)
      const vote = voteChange(traceId, turn, held)
      if (vote) changes.votes.push(vote)
      const scores = entry.scores.filter((score) => score.traceId === turn.id)
      const isRescored = planScores(scores.map((score) => ({ ...score, traceId })))

      const stale = (
        held && isReread(held) ? rowScores.filter((one) => one.traceKey === traceKey) : []
      ).filter(({ id }) => !scores.some((score) => score.id === id))
      changes.staleScores.push(...stale)

      counts.traces += 1
      if (turn.vote) counts.votes += 1
      count(Boolean(held), written.has(traceId) || Boolean(vote) || isRescored || stale.length > 0)
      const { name, answerDigest, writtenTime } = turn
      const origin = { importId, place: entry.places[0], predates: held?.predates ?? false }
      changes.rows.push({ ...origin, traceKey, scoreId: '', name, answerDigest, writtenTime })
    }
    if (written.size === 0) return
    changes.drafts.push({ ...draft, turns: turns.filter(({ id }) => written.has(id)) })
  }

  for (const one of placed) {
    if (one.entry.draft) planTurns(one, one.entry.draft)
    else planLoneScores(one)
  }
  return changes
}
