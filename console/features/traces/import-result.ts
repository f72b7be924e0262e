import { html, nothing } from 'lit'
import type { ImportResult } from '../../../server/features/traces/import/file/index.js'
import { formatNumber } from '../../platform/format.js'
import { faultsView, warningsView } from './import-preview.js'
import { strings } from './import-strings.js'

const COUNTS = ['added', 'unchanged', 'changed', 'leftOut'] as const

export function resultView(result: ImportResult) {
  const unread = result.columns.flatMap(({ header, readAs }) => (header && !readAs ? header : []))
  const counts = COUNTS.map(
    (name) =>
      html`<div>
        <dt class="hint">${strings.counts[name]}</dt>
        <dd class="number">${formatNumber(result[name])}</dd>
      </div>`,
  )
  return html`<p class="notice" role="status">
      ${strings.imported(result)} ${result.removed > 0 ? strings.replaced(result.removed) : ''}
    </p>
    <dl class="counts">${counts}</dl>
    ${unread.length > 0 ? html`<p class="notice warning">${strings.unread(unread)}</p>` : nothing}
    ${warningsView(result)} ${faultsView(result, strings.leftOut)}`
}
