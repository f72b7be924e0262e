import { html, nothing, type TemplateResult } from 'lit'
import { live } from 'lit/directives/live.js'
import type { Check } from '../../../server/contract/cases.js'
import { icons } from '../../ui/icons.js'
import { select } from '../../ui/select.js'
import { callText } from '../traces/call-text.js'
import { caseStrings } from './case-strings.js'

const TYPES: Check['type'][] = [
  'contains',
  'not_contains',
  'pattern',
  'json_schema',
  'tool_called',
  'tool_not_called',
  'tool_order',
  'rubric',
]

const takesArguments = (type: string) => type === 'tool_called' || type === 'tool_not_called'

function described({ type, value, arguments: given }: Check): TemplateResult {
  return html`<span class="muted">${caseStrings.checkTypes[type]}</span
    ><span class="value">${callText({ name: value, arguments: given ?? null })}</span>`
}

export function checkView(check: Check): TemplateResult {
  return html`<div class="check">${described(check)}</div>`
}

export function proposalView(check: Check, accept: (check: Check) => unknown): TemplateResult {
  return html`<div class="check proposed" role="group" aria-label=${caseStrings.proposed}>
    ${described(check)}
    <button type="button" @click=${() => accept(check)}>${icons.check}${caseStrings.accept}</button>
  </div>`
}

export function checksEditor(
  checks: Check[],
  proposals: Check[],
  onChange: (checks: Check[]) => void,
): TemplateResult {
  const add = (check: Check) => onChange([...checks, check])
  const isOpen = (proposal: Check) =>
    !checks.some(({ type, value }) => type === proposal.type && value === proposal.value)

  function row(check: Check, index: number) {
    const change = (edit: Partial<Check>) =>
      onChange(checks.map((other) => (other === check ? { ...check, ...edit } : other)))
    const argumentsBox = html`<textarea
      class="arguments mono"
      rows="1"
      maxlength="20000"
      spellcheck="false"
      aria-label=${caseStrings.checkArguments(index + 1)}
      placeholder=${caseStrings.argumentsHint}
      .value=${live(check.arguments ?? '')}
      @input=${({ target }: { target: HTMLTextAreaElement }) => change({ arguments: target.value.trimStart() || undefined })}
    ></textarea>`
    return html`<div class="check-fields">
      ${select({
        label: caseStrings.checkType(index + 1),
        options: TYPES.map((type) => [type, caseStrings.checkTypes[type]]),
        value: check.type,
        onChange: (value) =>
          change({
            type: TYPES.find((type) => type === value),
            arguments: takesArguments(value) ? check.arguments : undefined,
          }),
      })}
      <textarea
        rows="1"
        required
        maxlength="20000"
        aria-label=${caseStrings.checkValue(index + 1)}
        placeholder=${caseStrings.checkHints[check.type]}
        .value=${live(check.value)}
        @input=${(event: { target: HTMLTextAreaElement }) => change({ value: event.target.value })}
      ></textarea>
      <button
        type="button"
        class="ghost icon-only"
        aria-label=${caseStrings.removeCheck(index + 1)}
        @click=${() => onChange(checks.filter((other) => other !== check))}
      >
        ${icons.close}
      </button>
      ${takesArguments(check.type) ? argumentsBox : nothing}
    </div>`
  }

  return html`<section class="list">
    <div class="row">
      <h3 class="spacer">${caseStrings.checks}</h3>
      <button type="button" class="ghost" @click=${() => add({ type: 'contains', value: '' })}>
        ${icons.plus}${caseStrings.addCheck}
      </button>
    </div>
    ${checks.map(row)} ${proposals.filter(isOpen).map((check) => proposalView(check, add))}
  </section>`
}
