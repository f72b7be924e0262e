import { html, nothing } from 'lit'
import { live } from 'lit/directives/live.js'
import type { ToolCall } from '../../../../server/contract/labels.js'
import type { TraceView } from '../../../../server/contract/traces.js'
import { icons } from '../../../ui/icons.js'
import { callStrings } from '../../traces/call-text.js'
import { keyHint } from '../key-hint.js'
import { strings } from '../strings.js'
import { faultIn, toolNames } from './call-draft.js'
import { formStrings } from './strings.js'

const LONGEST_ARGUMENTS = 200_000

export function correctButton(text: string, hasKey: boolean, run: () => unknown) {
  return html`<button class="correct ghost" @click=${run}>
    ${icons.edit}<span class="spacer">${text}</span>${hasKey ? keyHint('C') : nothing}
  </button>`
}

/** Any tool can be named, since many traces do not say which were offered. */
export function callView(
  trace: TraceView | null,
  call: ToolCall,
  change: (call: ToolCall | null) => void,
) {
  const names = new Set(trace ? toolNames(trace) : [])
  const fault = faultIn(call)
  return html`<div class="call field" role="group" aria-label=${callStrings.correctCall}>
    <div class="row">
      <span class="spacer">${callStrings.correctCall}</span>
      <button class="minor ghost" @click=${() => change(null)}>${strings.discardCorrection}</button>
    </div>
    <input
      class="mono"
      list="tools"
      autocomplete="off"
      spellcheck="false"
      maxlength="256"
      aria-label=${formStrings.tool}
      placeholder=${formStrings.tool}
      .value=${live(call.name)}
      @input=${({ target }: { target: HTMLInputElement }) => change({ ...call, name: target.value.trim() })}
    />
    <datalist id="tools">
      ${[...names].toSorted().map((name) => html`<option value=${name}></option>`)}
    </datalist>
    <textarea
      class="mono"
      spellcheck="false"
      aria-label=${formStrings.arguments}
      aria-describedby="call-hint"
      aria-invalid=${call.name !== '' && fault !== undefined}
      maxlength=${LONGEST_ARGUMENTS}
      .value=${live(call.arguments ?? '')}
      @input=${({ target }: { target: HTMLTextAreaElement }) => change({ ...call, arguments: target.value })}
    ></textarea>
    <p id="call-hint" class="hint ${fault ? 'fault' : ''}">${fault ?? formStrings.argumentsHint}</p>
  </div>`
}
