import { css, html, nothing, type TemplateResult } from 'lit'
import type { WidgetStatus } from '../../../server/contract/widget.js'
import { formatDateTime, formatShare } from '../../platform/format.js'
import { icons } from '../../ui/icons.js'
import { strings } from './strings.js'

export const installCheckStyles = css`
  .check {
    padding: 12px 14px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .check.stack {
    gap: 6px;
  }
  .check.joined {
    border-color: var(--success);
  }
  .check.joined strong {
    color: var(--success);
  }
  code {
    overflow-wrap: anywhere;
  }
`

function idLine(name: string, id: string | null) {
  return html`<p class="muted">${name} <code>${id ?? strings.noTraces}</code></p>`
}

function conversationLine({ counted, withoutConversation }: WidgetStatus['traces']) {
  if (counted === 0) return nothing
  return html`<p class="muted">
    ${strings.withoutConversation(formatShare(withoutConversation / counted), counted)}
    ${withoutConversation > 0 ? strings.whyConversation : nothing}
  </p>`
}

type Allow = (origin: string) => void

function refusalLine({ code, detail, at }: WidgetStatus['refusals'][number], allow: Allow) {
  const button = html`<button @click=${() => allow(detail)}>${strings.allow}</button>`
  return html`<p class="notice warning row">
    <span class="spacer"
      >${strings.refusals[code]} <code>${detail}</code> · ${formatDateTime(at)}</span
    >
    ${code === 'origin_not_allowed' && detail.startsWith('http') ? button : nothing}
  </p>`
}

function adviceFor({ state, fromBrowser, latestTraceId }: WidgetStatus): string {
  if (fromBrowser) return strings.fromBrowser
  return state === 'no_trace' && !latestTraceId ? strings.noTraceEver : strings.advice[state]
}

export function installCheck(
  status: WidgetStatus,
  origins: string[],
  allow: Allow,
): TemplateResult {
  const { state, voteTraceId, latestTraceId } = status
  const advice = adviceFor(status)
  const refusals = status.refusals.filter(
    ({ code, detail }) => code !== 'origin_not_allowed' || !origins.includes(detail),
  )
  return html`<div class="check stack ${state}" role="status">
      <strong class="row">
        ${state === 'joined' ? icons.check : icons.alert}${strings.states[state]}
      </strong>
      ${advice && html`<p>${advice}</p>`} ${voteTraceId && idLine(strings.voteId, voteTraceId)}
      ${state === 'no_trace' ? idLine(strings.latestId, latestTraceId) : nothing}
    </div>
    ${refusals.map((refusal) => refusalLine(refusal, allow))} ${conversationLine(status.traces)}`
}
