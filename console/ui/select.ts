import { html, type TemplateResult } from 'lit'
import { defineStrings } from '../platform/i18n.js'

const strings = defineStrings({
  en: { pressEnter: 'Enter to apply' },
  zh: { pressEnter: '按 Enter 应用' },
})

export type Option = [value: string, text: string]

interface OptionGroup {
  label: string
  options: Option[]
}

interface Select {
  label: string
  options: (Option | OptionGroup)[]
  value: string
  onChange: (value: string) => unknown
}

export function select({ label, options, value, onChange }: Select): TemplateResult {
  const optionOf = ([option, text]: Option) =>
    html`<option value=${option} .selected=${option === value}>${text}</option>`
  const groupOf = (group: OptionGroup) =>
    html`<optgroup label=${group.label}>${group.options.map(optionOf)}</optgroup>`

  return html`<select
    aria-label=${label}
    @change=${(event: { target: HTMLSelectElement }) => onChange(event.target.value)}
  >
    ${options.map((entry) => (Array.isArray(entry) ? optionOf(entry) : groupOf(entry)))}
  </select>`
}

/**
 * For a choice that is saved or leaves the page. Keys step through a closed list and fire `change`
 * at each option, so such a choice waits for Enter. Escape, or leaving the list, takes it back.
 */
export function savingSelect({ onChange, ...choice }: Select): TemplateResult {
  let isStepping = false

  function partsOf({ currentTarget }: Event) {
    const [list, hint] = (currentTarget as HTMLElement).children
    return { list: list as HTMLSelectElement, hint: hint as HTMLElement }
  }

  function takeBack(event: Event) {
    const { list, hint } = partsOf(event)
    if (hint.hidden) return
    list.value = choice.value
    hint.hidden = true
  }

  function onKey(event: KeyboardEvent) {
    const { list, hint } = partsOf(event)
    if (event.key === 'Escape') return takeBack(event)
    if (event.key === 'Enter' && !hint.hidden) {
      event.preventDefault()
      hint.hidden = true
      return onChange(list.value)
    }
    // A step's `change` comes before this timer, and a pick from the opened list after it.
    isStepping = true
    return setTimeout(() => (isStepping = false))
  }

  function onStepOrPick(event: Event) {
    const { list, hint } = partsOf(event)
    const isNew = list.value !== choice.value
    hint.hidden = !(isStepping && isNew)
    if (!isStepping) onChange(list.value)
  }

  return html`<span
    class="saving-select"
    @keydown=${onKey}
    @keypress=${onKey}
    @change=${onStepOrPick}
    @focusout=${takeBack}
    >${select({ ...choice, onChange: () => {} })}<span class="muted small" role="status" hidden
      >${strings.pressEnter}</span
    ></span
  >`
}
