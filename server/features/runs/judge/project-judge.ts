import type { Case } from '../../../contract/cases.js'
import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import type { Sql } from '../../../platform/database/types.js'
import { storableText } from '../../../platform/http/json-body.js'
import { askModel } from '../../../platform/model/ask-model.js'
import { describeEndpoint } from '../../../platform/model/endpoint.js'
import type { Judge } from '../../datasets/index.js'
import { traceKeyOf, type Screen } from '../../traces/index.js'
import { caseKeyOf } from '../store/erase-results.js'
import { rubricGrader, rubricJudgeVersion } from './grade-rubric.js'
import { withVerdictCache, type VerdictStore } from './verdict-cache.js'

const KEPT_MS = 30 * DAY_MS

// It reads the tombstones, so a verdict that arrives after its case was erased is not kept.
const INSERT_VERDICT = `
  INSERT INTO "JudgeCache" (key, "caseKey", "traceKey", passed, reason, "createdAt")
  SELECT $1::uuid, $2::uuid, $3::uuid, $4::boolean, $5::text, $6::timestamptz
  WHERE NOT EXISTS (SELECT FROM "Tombstone" WHERE key IN ($2::uuid, $3::uuid))
  ON CONFLICT DO NOTHING`

type Judged = Pick<Case, 'id' | 'origin'>

/** The project's model as a judge of rubrics, with its verdicts cached. Undefined if none is set. */
export async function projectJudge(context: Context, projectId: number, screen: Screen) {
  const { db, clock } = context
  const { baseUrl, model } = await describeEndpoint(context, projectId)
  if (!model) return undefined
  const version = rubricJudgeVersion(model)
  const judge = rubricGrader((question) => askModel(context, projectId, question, model))

  function storeOf(caseKey: string, traceKey: string | null): VerdictStore {
    const select = { passed: true, reason: true }
    return {
      get: async (key) =>
        (await db.prisma.judgeCache.findUnique({ where: { key }, select })) ?? undefined,
      async set(key, { passed, reason }) {
        const masked = screen.mask(storableText(reason))
        await db.pool.query(INSERT_VERDICT, [key, caseKey, traceKey, passed, masked, clock.now()])
      },
    }
  }

  const judges = new Map<string, Judge>()
  /** Each verdict is kept under its case, so that an erasure finds it. */
  function judgeOf({ id, origin: { traceId } }: Judged): Judge {
    const caseKey = caseKeyOf(projectId, id)
    const store = storeOf(caseKey, traceId ? traceKeyOf(projectId, traceId) : null)
    const cached = judges.get(id) ?? withVerdictCache(judge, [baseUrl, version, caseKey], store)
    judges.set(id, cached)
    return cached
  }
  return { version, judgeOf }
}

export async function forgetOldVerdicts(sql: Sql, now: Date): Promise<void> {
  await sql.query('DELETE FROM "JudgeCache" WHERE "createdAt" < $1', [new Date(+now - KEPT_MS)])
}
