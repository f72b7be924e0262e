import { html, type TemplateResult } from 'lit'
import { daysOf, type Days, type Span } from './periods.js'
import { strings } from './strings.js'

/** Two date fields. `onChange` gets the days as a URL holds them, never ending before they start. */
export function dayFields(
  label: string,
  span: Span,
  onChange: (days: string) => void,
): TemplateResult {
  const days = daysOf(span)
  const field = (end: keyof Days) => {
    const changed = ({ target }: { target: HTMLInputElement }) => {
      // A year that is still being typed is below the minimum.
      if (!target.validity.valid) return
      const { first, last }: Days = { ...days, [end]: target.value }
      onChange(first <= last ? `${first}/${last}` : `${target.value}/${target.value}`)
    }
    return html`<input
      type="date"
      required
      min="2000-01-01"
      max="9999-12-31"
      aria-label=${strings.days[end](label)}
      .value=${days[end]}
      @change=${changed}
    />`
  }
  return html`<span class="row"
    >${field('first')}<span class="muted" aria-hidden="true">–</span>${field('last')}</span
  >`
}
