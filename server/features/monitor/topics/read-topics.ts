import { LRUCache } from 'lru-cache'
import type { Topic, TopicReport, TopicsQuery } from '../../../contract/topics.js'
import { MINUTE_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { growingTopics, type GrowingTopic } from './growing-topics.js'
import { sampleQuestions } from './sample-questions.js'

const FRESH_MS = 5 * MINUTE_MS
const FEWEST_QUESTIONS = 30
const EXAMPLE_CHARACTERS = 240

type Comparison = Omit<TopicReport, 'topics'> & { topics: GrowingTopic[] }

async function comparePeriods(
  sql: Sql,
  projectId: number,
  { from, to, ...scope }: TopicsQuery,
): Promise<Comparison> {
  const before = await sampleQuestions(sql, projectId, scope, { from: 2 * from - to, to: from })
  const after = await sampleQuestions(sql, projectId, scope, { from, to })
  const sampled = { before: before?.length ?? 0, after: after?.length ?? 0 }
  if (!before || !after) return { sampled, unknown: 'not_sampled', topics: [] }
  if (Math.min(before.length, after.length) < FEWEST_QUESTIONS) {
    return { sampled, unknown: 'too_few_questions', topics: [] }
  }
  return { sampled, unknown: null, topics: await growingTopics(before, after) }
}

/** Examples are read anew each time, so that an erased question is never shown from the cache. */
async function withExamples(sql: Sql, topics: GrowingTopic[]): Promise<Topic[]> {
  const { rows } = await sql.query<{ key: string; traceId: string; question: string }>(
    `SELECT key, id AS "traceId", left(question, ${EXAMPLE_CHARACTERS}) AS question
     FROM "Trace" WHERE key = ANY($1::uuid[]) AND question IS NOT NULL
     ORDER BY array_position($1::uuid[], key)`,
    [topics.flatMap(({ exampleKeys }) => exampleKeys)],
  )
  return topics.flatMap(({ exampleKeys, ...topic }) => {
    const examples = rows
      .filter(({ key }) => exampleKeys.includes(key))
      .map(({ traceId, question }) => ({ traceId, question }))
    return examples.length > 0 ? [{ ...topic, examples }] : []
  })
}

export function topicReader({ db, clock }: Context) {
  const comparisons = new LRUCache<string, Promise<Comparison>>({
    max: 200,
    ttl: FRESH_MS,
    ttlResolution: 0,
    perf: { now: () => clock.now().getTime() },
  })

  return async (projectId: number, query: TopicsQuery): Promise<TopicReport> => {
    const key = JSON.stringify([projectId, query])
    const comparison = comparisons.get(key) ?? comparePeriods(db.pool, projectId, query)
    if (!comparisons.has(key)) comparisons.set(key, comparison)
    // Too few questions are quick to find again, and an import may be about to bring more.
    comparison.then(
      ({ unknown }) => unknown && comparisons.delete(key),
      () => comparisons.delete(key),
    )
    const { topics, ...report } = await comparison
    return { ...report, topics: await withExamples(db.pool, topics) }
  }
}
