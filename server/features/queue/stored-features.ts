import type { Sql } from '../../platform/database/types.js'
import { findNeighbours } from '../traces/index.js'
import type { Candidate } from './candidate.js'
import type { Observation, Words } from './learning/observation.js'

/** What the trace's own row does not say. A list, since names would take more room than values. */
type Facts = [
  signals: Observation['signals'],
  cues: string[],
  hasAnswer: boolean,
  sourceKey: string | null,
  fingerprint: Candidate['fingerprint'],
  fittingQueues: number[],
]

interface Row extends Omit<
  Candidate,
  'sourceKey' | 'observation' | 'fingerprint' | 'fittingQueues'
> {
  segments: Record<string, string>
  facts: Facts
  words: Uint8Array
}

/** An id with no trace has no text to read again, and so nothing stored. */
export async function storeFeatures(sql: Sql, candidates: Candidate[]): Promise<void> {
  const rows = candidates
    .filter(({ observation }) => observation.hasTrace)
    .map(({ traceKey, observation, sourceKey, fingerprint, fittingQueues }) => {
      const { signals, cues, hasAnswer, answer, next } = observation
      const facts: Facts = [signals, cues, hasAnswer, sourceKey, fingerprint, fittingQueues]
      return { traceKey, facts: JSON.stringify(facts), words: packWords(answer, next) }
    })
  if (rows.length === 0) return
  await sql.query(
    `INSERT INTO "RankingFeatures" AS held ("traceKey", facts, words)
     SELECT "traceKey", facts, decode(words, 'base64')
     FROM json_to_recordset($1::json) AS given("traceKey" uuid, facts text, words text)
     ON CONFLICT ("traceKey") DO UPDATE SET facts = EXCLUDED.facts, words = EXCLUDED.words
     WHERE (held.facts, held.words) <> (EXCLUDED.facts, EXCLUDED.words)`,
    [JSON.stringify(rows)],
  )
}

/** By trace key. A trace that has no stored features is left out. */
export async function readCandidates(sql: Sql, keys: string[]): Promise<Map<string, Candidate>> {
  const { rows } = await sql.query<Row>(
    `SELECT "traceKey", facts::json, words, "projectId", id AS "traceId", environment, segments,
            "conversationKey", date_part('epoch', "occurredAt") * 1000 AS "occurredAt"
     FROM unnest($1::uuid[]) wanted(key),
       LATERAL (SELECT * FROM "RankingFeatures" WHERE "traceKey" = wanted.key LIMIT 1) held,
       LATERAL (SELECT * FROM "Trace" WHERE key = wanted.key LIMIT 1) trace`,
    [keys],
  )
  return new Map(rows.map((row) => [row.traceKey, candidateFrom(row)]))
}

function candidateFrom({ facts, words, segments, ...trace }: Row): Candidate {
  const [signals, cues, hasAnswer, sourceKey, fingerprint, fittingQueues] = facts
  const observation = { signals, cues, hasAnswer, segments, hasTrace: true, ...unpackWords(words) }
  return { ...trace, sourceKey, observation, fingerprint, fittingQueues }
}

/**
 * Call it before these traces lose their text. The turn before each goes too, as its features hold
 * the words of the message that followed it. A walk derives again what it finds missing.
 */
export async function forgetFeatures(sql: Sql, keys: string[]): Promise<void> {
  const earlier = (await findNeighbours(sql, keys, 1)).flatMap(({ before }) => before)
  await sql.query('DELETE FROM "RankingFeatures" WHERE "traceKey" = ANY($1::uuid[])', [
    [...keys, ...earlier],
  ])
}

// 16-bit numbers: the two counts of tokens, how many buckets are the answer's, then all buckets.
function packWords(answer: Words, next: Words): string {
  const head = [answer.tokens, next.tokens, answer.buckets.length]
  const numbers = Uint16Array.from(head.concat(answer.buckets, next.buckets))
  return Buffer.from(numbers.buffer).toString('base64')
}

function unpackWords(bytes: Uint8Array): { answer: Words; next: Words } {
  const numbers = new Uint16Array(Uint8Array.from(bytes).buffer)
  const [answerTokens = 0, nextTokens = 0, split = 0, ...buckets] = numbers
  return {
    answer: { tokens: answerTokens, buckets: buckets.slice(0, split) },
    next: { tokens: nextTokens, buckets: buckets.slice(split) },
  }
}
