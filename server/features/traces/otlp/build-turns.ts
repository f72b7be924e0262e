import { storableText } from '../../../platform/http/json-body.js'
import { threaded } from '../../../platform/threads/threads.js'
import type { ChatDraft } from '../draft.js'
import { maskStrings, withoutText } from '../screen.js'
import type { Hints } from './normalize/answering-call.js'
import { identify, normalize } from './normalize/index.js'
import type { Pieces } from './pack.js'
import type { AttributeMapping, StoredPart } from './span.js'
import { unpackTrace, type StoredTrace } from './stored-batches.js'

export interface Unbuilt {
  traceId: string
  trace: StoredTrace
  hints: Hints
}

/** From stored batches to what is written for each trace, by its id. */
export function buildTurns(
  traces: Unbuilt[],
  scopes: Map<string, Pieces>,
  mapping: AttributeMapping,
) {
  return new Map(traces.map((one) => [one.traceId, buildTurn(one, scopes, mapping)]))
}

export const buildTurnsAside = threaded(import.meta.url, buildTurns, 'jobs')

function buildTurn(
  { traceId, trace, hints }: Unbuilt,
  scopes: Map<string, Pieces>,
  mapping: AttributeMapping,
) {
  const withheld = trace.batches.some((batch) => batch.withheld)
  const overLimit = trace.batches.some((batch) => batch.overLimit)
  const parts = unpackTrace(trace, scopes).map(remapper(mapping))
  const { draft, scores, answeringSpanId } = normalize(traceId, parts, {
    ...hints,
    overLimit,
    abridged: trace.abridged,
  })
  return {
    draft: storable(withheld ? withoutText(draft) : draft),
    scores: scores.map((score) => (withheld ? { ...score, comment: null } : score)),
    answeringSpanId,
    hasSpans: parts.some(({ spans }) => spans.length > 0),
    aliases: parts.flatMap((part) => part.aliases ?? []),
  }
}

/** Applies today's mapping. The user id cannot be read again: it was hashed on receipt. */
function remapper(mapping: AttributeMapping) {
  return (part: StoredPart): StoredPart => {
    const { conversationId, segments, aliases } = identify(part, mapping)
    return {
      ...part,
      conversationId: part.conversationId ?? conversationId,
      aliases: part.aliases ?? aliases,
      segments: { ...part.segments, ...segments },
    }
  }
}

/** JSON inside an attribute can spell a NUL, which appears only once that JSON is parsed. */
function storable(draft: ChatDraft): ChatDraft {
  const turns = draft.turns.map(({ startedAt, ...turn }) => ({
    ...maskStrings(turn, storableText),
    startedAt,
  }))
  return { ...maskStrings({ ...draft, turns: [] }, storableText), turns }
}
