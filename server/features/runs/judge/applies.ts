import type { JudgeKind } from '../../../contract/judges.js'
import { HAS_SOURCES } from './trace-data.js'

/** SQL that is true of a `trace` that a judge of the kind can say something about. */
export const APPLIES: Record<JudgeKind, string> = {
  groundedness: HAS_SOURCES,
  fair_refusal: `EXISTS (SELECT FROM "Signal" WHERE "traceKey" = trace.key AND kind = 'refusal' OFFSET 0)`,
  category: 'true',
}
