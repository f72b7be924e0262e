import type { Step, TraceDetails } from '../../../contract/traces.js'
import type { Sql } from '../../../platform/database/types.js'
import { WITHOUT_TEXT } from '../../events/index.js'
import { forgetFeatures } from '../../queue/index.js'
import {
  detailsWithoutText,
  releaseAttachments,
  releasePieces,
  stepWithoutText,
} from '../../traces/index.js'
import { clearJobErrors } from '../trace-tables.js'

const BLANK_TRACES = `
  WITH blanked AS (
    UPDATE "Trace" trace SET text = 'expired', question = NULL, answer = NULL, "systemKey" = NULL,
      "historyKey" = NULL, "toolsKey" = NULL, steps = bare.steps, details = bare.details
    FROM jsonb_to_recordset($2::jsonb) AS bare(key uuid, steps jsonb, details jsonb)
    WHERE trace.key = ANY($1::uuid[]) AND trace.key = bare.key
    RETURNING trace.key
  ),
  spans AS (DELETE FROM "SpanBatch" WHERE "traceKey" = ANY($1::uuid[]))
  UPDATE "Item" SET status = 'expired', "leasedUntil" = NULL
  WHERE "traceKey" = ANY(ARRAY(SELECT key FROM blanked)) AND status::text = 'open'`

// An undone label keeps its history, which pins the text and may quote it.
const NO_WORDS = 'note = NULL, correction = NULL, "correctCall" = NULL'
const BLANK_UNDONE_LABELS = `
  WITH undone AS (
    UPDATE "Label" SET ${NO_WORDS} WHERE "traceKey" = ANY($1::uuid[]) AND withdrawn RETURNING id
  )
  UPDATE "LabelRevision" SET ${NO_WORDS}, pinned = NULL WHERE "labelId" = ANY(ARRAY(SELECT id FROM undone))`

const DELETE_UNREACHED_MESSAGES = `
  WITH RECURSIVE reached(key) AS (
    SELECT unnest(ARRAY["systemKey", "historyKey", "toolsKey"]) FROM "Trace"
    WHERE "conversationKey" = ANY($1::uuid[]) OR key = ANY($1::uuid[])
    UNION
    SELECT unnest(ARRAY[pinned->>'systemKey', pinned->>'historyKey'])::uuid FROM "LabelRevision"
    WHERE "conversationKey" = ANY($1::uuid[])
    UNION
    SELECT (SELECT "parentKey" FROM "Message" WHERE key = reached.key) FROM reached
    WHERE reached.key IS NOT NULL
  )
  DELETE FROM "Message"
  WHERE "scopeKey" = ANY($1::uuid[]) AND key NOT IN (SELECT key FROM reached WHERE key IS NOT NULL)`

interface KeptTrace {
  key: string
  conversationKey: string | null
  steps: Step[]
  details: TraceDetails
}

/** Leaves these traces' numbers, names, signals and scores. */
export async function removeText(sql: Sql, keys: string[]): Promise<void> {
  if (keys.length === 0) return
  const { rows } = await sql.query<KeptTrace>(
    `SELECT key, "conversationKey", steps, details FROM "Trace"
     WHERE key = ANY($1::uuid[]) AND text = 'kept' FOR UPDATE`,
    [keys],
  )
  const bare = rows.map(({ key, steps, details }) => ({
    key,
    steps: steps.map(stepWithoutText),
    details: detailsWithoutText(details),
  }))
  await releasePieces(sql, keys)
  await sql.query(BLANK_TRACES, [keys, JSON.stringify(bare)])
  await sql.query(BLANK_UNDONE_LABELS, [keys])
  // A trace that joined its conversation late has its messages under its own key.
  const scopes = new Set([...keys, ...rows.flatMap(({ conversationKey }) => conversationKey ?? [])])
  await sql.query(DELETE_UNREACHED_MESSAGES, [[...scopes]])
  await releaseAttachments(sql, keys)
  await removeComments(sql, keys)
  await clearJobErrors(sql, keys)
}

export async function removeComments(sql: Sql, keys: string[]): Promise<void> {
  if (keys.length === 0) return
  await forgetFeatures(sql, keys)
  await sql.query(
    `WITH events AS (
       UPDATE "Event" SET data = ${WITHOUT_TEXT}
       WHERE "traceKey" = ANY($1::uuid[]) AND data <> ${WITHOUT_TEXT}
     ),
     verdicts AS (UPDATE "JudgeVerdict" SET reason = NULL WHERE "traceKey" = ANY($1::uuid[]))
     UPDATE "Score" SET comment = NULL WHERE "traceKey" = ANY($1::uuid[]) AND comment IS NOT NULL`,
    [keys],
  )
}
