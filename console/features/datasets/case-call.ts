import { html, type TemplateResult } from 'lit'
import { live } from 'lit/directives/live.js'
import type { ToolCall } from '../../../server/contract/cases.js'
import { caseStrings } from './case-strings.js'

type FieldEvent = { target: HTMLInputElement | HTMLTextAreaElement }

/** Emptying both fields takes the right call away. */
export function correctCallEditor(
  call: ToolCall | null,
  onChange: (call: ToolCall | null) => void,
): TemplateResult {
  function change(edit: Partial<ToolCall>) {
    const edited = { name: '', arguments: null, ...call, ...edit }
    onChange(edited.name || edited.arguments ? edited : null)
  }

  return html`<div class="answers">
    <label class="field"
      >${caseStrings.correctTool}<input
        class="mono"
        maxlength="256"
        spellcheck="false"
        ?required=${call !== null}
        .value=${live(call?.name ?? '')}
        @input=${({ target }: FieldEvent) => change({ name: target.value.trim() })}
    /></label>
    <label class="field"
      >${caseStrings.correctArguments}<textarea
        class="mono"
        spellcheck="false"
        placeholder=${caseStrings.argumentsHint}
        .value=${live(call?.arguments ?? '')}
        @input=${({ target }: FieldEvent) => change({ arguments: target.value.trimStart() || null })}
      ></textarea>
    </label>
  </div>`
}
