import type { Rule, RulePreview } from '../../../contract/rules.js'
import type { Context } from '../../../platform/context.js'
import { loadTurns } from '../../signals/index.js'
import { inFittingParts } from '../../traces/index.js'
import { outcomeOf } from './check-rules.js'

const LATEST_TRACES = 200
const READ_AT_ONCE = 50
const MOST_EXAMPLES = 5
const EXCERPT = /^.{0,240}/su

export async function previewRule({ db }: Context, projectId: number, rule: Rule) {
  const latest = await db.prisma.trace.findMany({
    where: { projectId },
    orderBy: [{ occurredAt: 'desc' }, { key: 'desc' }],
    take: LATEST_TRACES,
    select: { key: true },
  })
  const preview: RulePreview = { read: latest.length, checked: 0, broken: 0, examples: [] }
  const latestKeys = latest.map(({ key }) => key)
  for await (const keys of inFittingParts(db.pool, latestKeys, READ_AT_ONCE)) {
    for (const { trace } of await loadTurns(db.pool, keys, 0)) {
      if (!trace) continue
      const outcome = await outcomeOf(rule, trace)
      if (outcome !== 'skipped') preview.checked++
      if (outcome !== 'broken' || ++preview.broken > MOST_EXAMPLES) continue
      preview.examples.push({ traceId: trace.id, answer: trace.answer?.match(EXCERPT)?.[0] ?? '' })
    }
  }
  return preview
}
