import * as z from 'zod'
import { optionalId, traceId } from '../../../contract/common.js'
import type { ImportGroup, ImportRow } from '../../../contract/import.js'
import { scoreInput, type ScoreInput } from '../../../contract/traces.js'
import { cut } from '../../../platform/text/cut.js'
import { draftFromLangfuse, type LangfuseRecord } from '../langfuse-draft.js'
import { fieldsOf, type Imported, type Reading } from './read-chat.js'
import { checked, RowFault } from './row-fault.js'

const identity = z.object({ id: traceId, conversationId: optionalId })
const commented = z.object({ value: z.unknown(), comment: z.string().optional() })

function jsonOrText(cell: string | undefined): unknown {
  try {
    return cell && JSON.parse(cell)
  } catch {
    return cell
  }
}

export function readLangfuseScore({ rows: [row] }: ImportGroup): Imported {
  const { id, traceId, name, dataType = '', value, stringValue, comment } = row.cells
  if (!traceId) throw new RowFault(row, 'is a score on a session or a run, not on a trace')
  // Beside a label or a text, the number means nothing.
  const isText = dataType === 'TEXT' || dataType === 'CORRECTION'
  const outcome = isText
    ? { value: null, comment: [stringValue, comment].filter(Boolean).join('\n\n') }
    : { value: (dataType === 'CATEGORICAL' ? stringValue : jsonOrText(value)) ?? null, comment }
  return { votes: [], scores: [checked(row, scoreInput, { id, traceId, name, ...outcome })] }
}

/** A trace's scores repeat on each of its observations, and these ids make them one again. */
function columnScores(row: ImportRow, traceId: string): ScoreInput[] {
  return Object.entries(row.scores).flatMap(([name, cell]) =>
    [jsonOrText(cell) ?? []].flat().map((given: unknown, index) => {
      const { value, comment } = commented.safeParse(given).data ?? { value: given }
      const isLong = typeof value === 'string' && value.length > 256
      const outcome = isLong ? { value: null, comment: value } : { value, comment }
      const id = cut(`${name}:${index}:${JSON.stringify(value)}`, 256)
      return checked(row, scoreInput, { id, traceId, name, ...outcome })
    }),
  )
}

function recordOf(row: ImportRow, { times }: Reading): LangfuseRecord {
  const { cells } = row
  return {
    ...cells,
    parentObservationId: cells.parentId,
    startTime: Number(times.read(row)),
    endTime: cells.endTime && Number(times.read(row, cells.endTime)),
    input: cells.question,
    output: cells.answer,
    usageDetails: cells.usage,
    modelParameters: cells.parameters,
  }
}

/** Langfuse stores UTC, and some of its exports leave the zone off. */
function inUtc(row: ImportRow): ImportRow {
  return { ...row, cells: { ...row.cells, timeZone: 'UTC' } }
}

export function readLangfuseTrace(group: ImportGroup, reading: Reading): Imported {
  const { layout } = group
  const rows = group.rows.map(inUtc)
  const root = rows.find(({ cells }) => !cells.parentId) ?? inUtc(group.rows[0])
  const anyCell = (field: 'conversation' | 'user' | 'tenant') =>
    root.cells[field] ?? rows.find(({ cells }) => cells[field])?.cells[field]
  const isWhole = layout === 'langfuse_traces'
  const { id, conversationId } = checked(root, identity, {
    id: isWhole ? root.cells.id : root.cells.traceId,
    conversationId: anyCell('conversation'),
  })
  const { userId, segments, startedAt } = fieldsOf(
    { ...root, cells: { ...root.cells, user: anyCell('user'), tenant: anyCell('tenant') } },
    reading.times,
  )
  const own = isWhole && { input: root.cells.question, output: root.cells.answer }
  const draft = draftFromLangfuse(
    { id, sessionId: conversationId, userId, timestamp: Number(startedAt), ...own },
    isWhole ? [] : rows.map((row) => recordOf(row, reading)),
  )
  if (draft.turns.every(({ question, answer }) => question === null && answer === null)) {
    throw new RowFault(root, 'has no input and no output')
  }
  const turns = draft.turns.map((turn) => ({
    ...turn,
    segments: { ...turn.segments, ...segments },
  }))
  const scores = new Map(rows.flatMap((row) => columnScores(row, id)).map((one) => [one.id, one]))
  return { draft: { ...draft, source: 'import', turns }, votes: [], scores: [...scores.values()] }
}
