import { html, type TemplateResult } from 'lit'
import type { TraceRow } from '../../../server/contract/browse.js'
import { ownKindName } from '../judges/names.js'
import { reasonStrings } from '../queue/reason-strings.js'
import { strings } from './browse-strings.js'

const SIGNAL_NAMES = new Map(Object.entries({ ...reasonStrings.kinds, voted: strings.voted }))
const SIGNAL_TONES = new Map([
  ['thumb_down', 'danger'],
  ['tool_error', 'danger'],
  ['thumb_up', 'success'],
  ['copy', 'success'],
])
const VERDICT_TONES = { pass: 'success', fail: 'danger', disputed: 'warning' }

export function signalName(kind: string): string {
  return SIGNAL_NAMES.get(kind) ?? ownKindName(kind)
}

export function signalChip(kind: string): TemplateResult {
  return html`<span class="chip ${SIGNAL_TONES.get(kind) ?? 'warning'}">
    <span class="truncate">${signalName(kind)}</span>
  </span>`
}

export function verdictChip(verdict: NonNullable<TraceRow['verdict']>): TemplateResult {
  return html`<span class="chip ${VERDICT_TONES[verdict]}">${strings.verdicts[verdict]}</span>`
}
