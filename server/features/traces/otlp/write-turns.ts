import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { storableText } from '../../../platform/http/json-body.js'
import { writeAliases } from '../aliases.js'
import { writeScores } from '../scores.js'
import { maskStrings } from '../screen.js'
import { traceWriter } from '../store-traces.js'
import type { BuiltTurn } from './build-turns.js'

export type WriteTurns = (sql: Sql, projectId: number, turns: BuiltTurn[]) => Promise<void>

/** Writes traces that were built from spans, with their other ids and their scores. */
export function turnWriter(context: Context): WriteTurns {
  const { clock } = context
  const writeTraces = traceWriter(context)
  return async (sql, projectId, turns) => {
    const whole = turns.filter(({ draft }) => draft)
    const drafts = whole.flatMap(({ draft }) => draft ?? [])
    const aliases = new Map(whole.map((turn) => [turn.traceId, turn.aliases]))
    const scores = turns.flatMap((turn) => turn.scores)
    await writeTraces(sql, projectId, drafts)
    await writeAliases(sql, projectId, aliases, clock.now())
    await writeScores(sql, projectId, maskStrings(scores, storableText), clock.now())
  }
}
