import { css, html, nothing, type TemplateResult } from 'lit'
import { live } from 'lit/directives/live.js'
import type { TraceRow } from '../../../server/contract/browse.js'
import { formatDateTime } from '../../platform/format.js'
import { language } from '../../platform/i18n.js'
import { navigate } from '../../platform/router.js'
import { addressWithin } from './addresses.js'
import { withAttachmentNames } from './attachment.js'
import { strings } from './browse-strings.js'
import { signalChip, signalName, verdictChip } from './trace-chips.js'

interface Table {
  rows: TraceRow[]
  search?: string
  selected: Set<string>
  onSelect: (ids: string[], selected: boolean) => void
}

const ROW_STEPS = new Map(Object.entries({ ArrowDown: 1, ArrowUp: -1 }))
const dayAndTime = new Intl.DateTimeFormat(language, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
})
const fullDate = new Intl.DateTimeFormat(language, { dateStyle: 'medium' })

function shortTime(instant: string): string {
  const time = new Date(instant)
  return (time.getFullYear() === new Date().getFullYear() ? dayAndTime : fullDate).format(time)
}

function excerpt(stored: string | null, row: TraceRow, search = '') {
  const text = stored && withAttachmentNames(stored)
  if (!text?.trim()) return html`<i class="muted">${strings.absent[row.text]}</i>`
  const start = search ? text.toLowerCase().indexOf(search.toLowerCase()) : -1
  if (start === -1) return text
  const end = start + search.length
  return [text.slice(0, start), html`<mark>${text.slice(start, end)}</mark>`, text.slice(end)]
}

function checkbox(label: string, ids: string[], { selected, onSelect }: Table) {
  const count = ids.filter((id) => selected.has(id)).length
  return html`<label
    ><input
      type="checkbox"
      aria-label=${label}
      .checked=${live(count === ids.length)}
      .indeterminate=${live(count > 0 && count < ids.length)}
      @change=${() => onSelect(ids, count < ids.length)}
  /></label>`
}

function rowView(row: TraceRow, table: Table) {
  const { id, occurredAt, verdict, model, environment } = row
  const kinds = row.signals.map(({ kind }) => kind)
  const open = ({ target }: Event) => {
    const onControl = target instanceof Element && target.closest('a, label')
    if (!onControl) navigate(addressWithin(id))
  }
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== ' ' || !(event.target instanceof HTMLAnchorElement)) return
    event.preventDefault()
    table.onSelect([id], !table.selected.has(id))
  }
  const waiting = row.queued ? html`<span class="muted small">${strings.inQueue}</span>` : nothing
  return html`<tr @click=${open} @keydown=${onKey}>
    <td class="pick">${checkbox(strings.select(row.question?.slice(0, 60) ?? id), [id], table)}</td>
    <td class="time muted small" title=${formatDateTime(occurredAt)}>${shortTime(occurredAt)}</td>
    <td>
      ${environment === 'production' ? nothing : html`<span class="chip">${environment}</span>`}
      <a href=${addressWithin(id)} data-id=${id}>${excerpt(row.question, row, table.search)}</a>
    </td>
    <td class="muted">${excerpt(row.answer, row, table.search)}</td>
    <td class="signals" title=${kinds.map(signalName).join(' · ')}>
      <div class="row">
        ${kinds[0] && signalChip(kinds[0])}
        ${kinds.length > 1 ? html`<span class="muted small">+${kinds.length - 1}</span>` : nothing}
      </div>
    </td>
    <td>${verdict ? verdictChip(verdict) : waiting}</td>
    <td class="model muted small" title=${model ?? ''}>${model}</td>
  </tr>`
}

function moveFocus(event: KeyboardEvent & { target: Element; currentTarget: Element }) {
  const step = ROW_STEPS.get(event.key)
  if (!step) return
  event.preventDefault()
  const links = [...event.currentTarget.querySelectorAll('a')]
  const index = links.findIndex((link) => link.closest('tr')?.contains(event.target))
  links[index + step]?.focus()
}

export function traceTable(table: Table): TemplateResult {
  const ids = table.rows.map(({ id }) => id)
  return html`<table aria-label=${strings.title} @keydown=${moveFocus}>
    <thead>
      <tr>
        <th class="pick">${checkbox(strings.selectAll, ids, table)}</th>
        <th class="time">${strings.time}</th>
        <th>${strings.question}</th>
        <th>${strings.answer}</th>
        <th class="signals">${strings.signals}</th>
        <th class="verdict">${strings.verdict}</th>
        <th class="model">${strings.model}</th>
      </tr>
    </thead>
    <tbody>
      ${table.rows.map((row) => rowView(row, table))}
    </tbody>
  </table>`
}

export const tableStyles = css`
  table {
    table-layout: fixed;
  }
  th,
  td {
    height: 34px;
    padding: 0 8px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  tbody tr {
    cursor: pointer;
  }
  tbody tr:is(:hover, :focus-within) {
    background: var(--bg-subtle);
  }
  tbody tr:has(:checked) {
    background: var(--accent-soft);
  }
  tbody tr:has(a:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  td a,
  td a:focus-visible {
    outline: none;
    color: inherit;
    text-decoration: none;
    scroll-margin-block: 90px;
  }
  .pick {
    width: 40px;
    padding: 0;
  }
  .pick label {
    display: flex;
    padding: 9px 0 9px 20px;
  }
  .time {
    width: 108px;
    font-variant-numeric: tabular-nums;
  }
  .signals {
    width: 176px;
  }
  .signals .chip {
    min-width: 0;
  }
  .verdict {
    width: 88px;
  }
  .model {
    width: 136px;
  }
  @media (width < 1100px) {
    .model {
      display: none;
    }
  }
  @media (width < 800px) {
    .time,
    .signals {
      display: none;
    }
  }
`
