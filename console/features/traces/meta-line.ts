import { html, type TemplateResult } from 'lit'
import type { TraceView } from '../../../server/contract/traces.js'
import { formatDateTime, formatDuration } from '../../platform/format.js'
import { langfuseLink } from '../langfuse/trace-link.js'
import { strings } from './strings.js'

function factsOf(trace: TraceView): string[] {
  const tokens = (trace.tokens.input ?? 0) + (trace.tokens.output ?? 0)
  const amount = strings.tokens(tokens)
  const marked = trace.tokens.estimated ? strings.estimated(amount) : amount
  const segments = Object.entries(trace.segments).filter(([name]) => name !== 'model')
  return [
    trace.model,
    ...segments.map(([name, value]) => `${name}: ${value}`),
    trace.finishReason,
    tokens > 0 ? marked : null,
    trace.latencyMs === null ? null : formatDuration(trace.latencyMs),
    strings.sources[trace.source],
    formatDateTime(trace.occurredAt),
  ].flatMap((fact) => fact || [])
}

export function metaLine(traceId: string, trace: TraceView | null): TemplateResult {
  return html`<p class="meta">
    ${trace && factsOf(trace).map((fact) => html`<span>${fact}</span>`)}
    <span class="trace-id mono">${traceId}</span>
    ${langfuseLink(trace)}
  </p>`
}
