import { css, html, type TemplateResult } from 'lit'
import { daysOf, type Span } from './periods.js'
import { strings } from './strings.js'

// A year that is still being typed is earlier than this.
const EARLIEST = '2000-01-01'
const LATEST = '2199-12-30'

/** Two date fields. `onChange` gets the days as a URL holds them, once they make a period. */
export function dayFields(
  label: string,
  span: Span,
  onChange: (days: string) => void,
): TemplateResult {
  const { first, last } = daysOf(span)
  const changed = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const [start = '', end = ''] = [...currentTarget.querySelectorAll('input')].map(
      ({ value }) => value,
    )
    if (EARLIEST <= start && start <= end) onChange(`${start}/${end}`)
  }
  return html`<span class="days row wrap" @change=${changed}>
    <input
      type="date"
      aria-label=${strings.days.first(label)}
      min=${EARLIEST}
      max=${last}
      .value=${first}
    />
    <span class="muted" aria-hidden="true">–</span>
    <input
      type="date"
      aria-label=${strings.days.last(label)}
      min=${first}
      max=${LATEST}
      .value=${last}
    />
    <span class="disorder small">${strings.days.disorder}</span>
  </span>`
}

export const dayFieldStyles = css`
  .days {
    gap: 6px;
  }
  .days input {
    padding-inline: 6px 4px;
  }
  .disorder {
    color: var(--danger);
  }
  .days:not(:has(:invalid)) .disorder {
    display: none;
  }
`
