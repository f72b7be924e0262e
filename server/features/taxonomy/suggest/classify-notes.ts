import { LRUCache } from 'lru-cache'
import type { Context } from '../../../platform/context.js'
import { trainClassifier, type Classifier } from '../../../platform/text/classifier.js'
import { mapPaced } from '../../../platform/text/pace.js'
import { MOST_CHARACTERS } from '../../../platform/text/words.js'
import { unfiledNotes } from './notes-sql.js'

const NOTES_A_CATEGORY = 60
const UNFILED_NOTES = 800
const LIKELY_CATEGORIES = 5
const CACHED_PROJECTS = 20

/** Every text that the model learns from, with its categories. An unfiled note has none. */
const LESSONS = `
  WITH active AS (
    SELECT * FROM "Category" WHERE "projectId" = $1 AND NOT archived AND "mergedInto" IS NULL
  ), filed AS (
    SELECT newest.*, active.id::text AS category FROM active, LATERAL (
      SELECT "labelId" AS id, note FROM "Judgment"
      WHERE "categoryIds" @> ARRAY[active.id] AND note <> ''
      ORDER BY "labelId" DESC LIMIT ${NOTES_A_CATEGORY}
    ) newest
  ), lessons AS (
    SELECT 1 AS kind, position AS place, ARRAY[id::text] AS classes,
      unnest(ARRAY[name || '. ' || definition] || examples) AS text FROM active
    UNION ALL SELECT 2, id, array_agg(category ORDER BY category), note FROM filed GROUP BY id, note
    UNION ALL SELECT 3, id, '{}', note FROM (${unfiledNotes(UNFILED_NOTES)}) unfiled
  )
  SELECT left(text, ${MOST_CHARACTERS}) AS text, classes FROM lessons ORDER BY kind, place, text`

/** The cache is checked against the database, so a filing by any process counts at once. */
const FINGERPRINT = `SELECT sum(hashtextextended(text || classes::text, 0))::text AS fingerprint
  FROM (${LESSONS}) lessons`

export function noteClassifier({ db }: Context) {
  const models = new LRUCache<number, { fingerprint: string; model: Promise<Classifier> }>({
    max: CACHED_PROJECTS,
  })

  async function train(projectId: number): Promise<Classifier> {
    try {
      const { rows } = await db.pool.query<{ text: string; classes: string[] }>(LESSONS, [
        projectId,
      ])
      return await trainClassifier(
        rows.filter(({ classes }) => classes.length > 0),
        rows.filter(({ classes }) => classes.length === 0).map(({ text }) => text),
      )
    } catch (error) {
      models.delete(projectId)
      throw error
    }
  }

  return async (projectId: number, notes: string[]): Promise<string[][]> => {
    const { rows } = await db.pool.query<{ fingerprint: string | null }>(FINGERPRINT, [projectId])
    const fingerprint = rows[0]?.fingerprint ?? ''
    let cached = models.get(projectId)
    if (cached?.fingerprint !== fingerprint) {
      cached = { fingerprint, model: train(projectId) }
      models.set(projectId, cached)
    }
    const classify = await cached.model
    return mapPaced(notes, (note) => classify(note).slice(0, LIKELY_CATEGORIES))
  }
}
