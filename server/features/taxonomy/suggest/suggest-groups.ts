import type { SuggestedGroup } from '../../../contract/suggestions.js'
import type { Context } from '../../../platform/context.js'
import { groupTexts } from '../../../platform/text/group-texts.js'
import { MOST_CHARACTERS } from '../../../platform/text/words.js'
import { unfiledNotes } from './notes-sql.js'

const MOST_NOTES = 10_000
const NOTES_A_READ = 500
const SAMPLE_SIZE = 3

interface Note {
  id: number
  traceId: string
  text: string
  context: string
}

export async function suggestGroups(
  context: Context,
  projectId: number,
): Promise<SuggestedGroup[]> {
  const groups = await groupTexts(await readNotes(context, projectId))
  return groups.map(({ name, members }) => ({
    name,
    traceIds: [...new Set(members.map(({ traceId }) => traceId))],
    labelIds: members.map(({ id }) => id),
    sample: [...new Set(members.map(({ text }) => text))].slice(0, SAMPLE_SIZE),
    source: 'words',
  }))
}

/** In several reads, since ingest waits for the embedded engine's one connection. */
async function readNotes({ db }: Context, projectId: number): Promise<Note[]> {
  const listed = await db.pool.query<{ id: number }>(
    `SELECT id FROM (${unfiledNotes(MOST_NOTES)}) notes ORDER BY id`,
    [projectId],
  )
  const ids = listed.rows.map(({ id }) => id)
  const notes: Note[] = []
  for (let start = 0; start < ids.length; start += NOTES_A_READ) {
    const { rows } = await db.pool.query<Note>(
      `SELECT "labelId" AS id, "traceId", left(note, ${MOST_CHARACTERS}) AS text,
         (SELECT concat_ws(' ', left(question, 500), left(answer, 1500))
          FROM "Trace" WHERE key = judgment."traceKey") AS context
       FROM "Judgment" judgment WHERE "labelId" = ANY($1) AND note IS NOT NULL ORDER BY id`,
      [ids.slice(start, start + NOTES_A_READ)],
    )
    notes.push(...rows)
  }
  return notes
}
