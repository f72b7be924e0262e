import { css, html, type TemplateResult } from 'lit'
import { setFilters } from '../platform/router.js'
import { icons } from './icons.js'
import { commonStrings } from './strings.js'

/** A filter that is set. Pressing it takes its parameters out of the URL. */
export function filterChip(parameters: string[], text: string): TemplateResult {
  const remove = () => setFilters(Object.fromEntries(parameters.map((name) => [name, null])))
  return html`<button class="set" aria-label=${commonStrings.removeFilter(text)} @click=${remove}>
    <span class="truncate">${text}</span>${icons.close}
  </button>`
}

export const filterBarStyles = css`
  :host {
    padding: 8px 20px;
    border-bottom: 1px solid var(--border);
  }
  select {
    field-sizing: content;
    max-width: 200px;
  }
  button {
    max-width: 280px;
  }
  .set select,
  button.set {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
`
