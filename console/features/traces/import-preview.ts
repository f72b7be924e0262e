import { html, nothing, type TemplateResult } from 'lit'
import type { ImportSample } from '../../../server/contract/import.js'
import {
  MEANINGS,
  type Column,
  type ImportResult,
  type Meaning,
} from '../../../server/features/traces/import/file/index.js'
import { formatDateTime } from '../../platform/format.js'
import { select, type Option } from '../../ui/select.js'
import { withAttachmentNames } from './attachment.js'
import { strings } from './import-strings.js'

/** Each column with what it is read as, which the user can change. */
export function columnsView(
  columns: Column[],
  onMap: (header: string, meaning: Meaning | null) => void,
) {
  const fields = columns.map(({ header, readAs }) => {
    if (!header) return nothing
    const meanings = [...new Set([...MEANINGS, readAs])].filter((meaning) => meaning !== null)
    const options = meanings.map((one): Option => [one, strings.meanings[one] ?? one])
    const list = select({
      label: header,
      options: [['', strings.notImported], ...options],
      value: readAs ?? '',
      onChange: (value) => onMap(header, meanings.find((one) => one === value) ?? null),
    })
    return html`<label class="field ${readAs ? '' : 'unread'}">
      <span title=${header}>${header}</span>${list}
    </label>`
  })
  if (columns.length === 0) return nothing
  return html`<h3>${strings.columns}</h3>
    <div class="columns">${fields}</div>`
}

export function previewView(result: ImportResult): TemplateResult {
  const { layout, product, columns, samples, thumbsScale } = result
  const unread = columns.flatMap(({ header, readAs }) => (header && !readAs ? header : []))
  const heading = product ? strings.exportOf(product) : layout && strings.layouts[layout]
  return html`${unread.length > 0 ? html`<p class="hint">${strings.unreadColumns(unread)}</p>` : nothing}
  ${heading && html`<h3>${heading}</h3>`}
  ${thumbsScale === 'rating' ? html`<p class="notice">${strings.ratings}</p>` : nothing}
  ${samples.length > 0 ? samplesView(samples) : nothing}`
}

function samplesView(samples: ImportSample[]): TemplateResult {
  const rows = samples.map(
    ({ line, question, answer, time, thumbs }) =>
      html`<tr>
        <td class="muted">${line}</td>
        <td>${question && withAttachmentNames(question)}</td>
        <td>${answer}</td>
        <td class="muted">${time && formatDateTime(time)}</td>
        <td>
          ${thumbs && html`<span class="chip ${thumbs === 'up' ? 'success' : 'danger'}">${strings.votes[thumbs]}</span>`}
        </td>
      </tr>`,
  )
  return html`<table aria-label=${strings.firstRows}>
    <thead>
      <tr>
        <th class="line">${strings.line}</th>
        <th>${strings.question}</th>
        <th>${strings.answer}</th>
        <th class="time">${strings.time}</th>
        <th class="thumbs">${strings.thumbs}</th>
      </tr>
    </thead>
    <tbody>
      ${rows}
    </tbody>
  </table>`
}

export function warningsView({ warnings, warningCount }: ImportResult) {
  const faults = warnings.map(({ warning, ...place }) => ({ ...place, reason: warning }))
  return faultsView({ faults, leftOut: warningCount }, strings.warnings)
}

export function faultsView(
  { faults, leftOut }: Pick<ImportResult, 'faults' | 'leftOut'>,
  title: (count: number) => string,
) {
  if (leftOut === 0) return nothing
  return html`<div class="notice warning" role="alert">
    <strong>${title(leftOut)}</strong>
    <ul tabindex="0">
      ${faults.map(({ line, sheet, reason }) => html`<li>${sheet && `${sheet} · `}${strings.atLine(line)} ${reason}</li>`)}
    </ul>
  </div>`
}
