import { hash } from 'node:crypto'
import type { CaseContent, Split } from '../../../contract/cases.js'
import { canonicalTraceId } from '../../../contract/trace-ids.js'

const TRAIN_SHARE = 0.7
const DEV_SHARE = 0.15

interface Placed {
  origin: Pick<CaseContent['origin'], 'conversationId' | 'traceId'>
  input: CaseContent['input']
}

/** It depends on the conversation alone, so it is the same in every dataset and project. */
export function splitOf({ origin, input }: Placed): Split {
  // The turns of a conversation that has no id at all still share their opening.
  const conversation =
    origin.conversationId ??
    (origin.traceId && canonicalTraceId(origin.traceId)) ??
    input.find(({ role }) => role === 'user')?.content
  const place = hash('sha256', conversation ?? '', 'buffer').readUInt32BE() / 2 ** 32
  if (place < TRAIN_SHARE) return 'train'
  return place < TRAIN_SHARE + DEV_SHARE ? 'dev' : 'test'
}
