import { html, type TemplateResult } from 'lit'
import { repeat } from 'lit/directives/repeat.js'
import type { StoredRun } from '../../../server/contract/stored-runs.js'
import { withQuery } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { datasetOf, nameOf, tally } from './run-facts.js'
import { strings } from './strings.js'

interface RunActions {
  picked: number[]
  toggle: (id: number) => unknown
  remove: (run: StoredRun) => unknown
}

function runRow(run: StoredRun, { picked, toggle, remove }: RunActions): TemplateResult {
  const name = nameOf(run)
  const kind = run.kind === 'canary' ? run.kind : undefined
  return html`<tr class=${picked.includes(run.id) ? 'picked' : ''}>
    <td>
      <input
        type="checkbox"
        aria-label=${strings.pick(name)}
        .checked=${picked.includes(run.id)}
        @change=${() => toggle(run.id)}
      />
    </td>
    <td><a class="name" href=${withQuery('/runs', { run: run.id, kind })}>${name}</a></td>
    <td>${tally(run)}</td>
    <td>${datasetOf(run)}</td>
    <td>${run.promptVersion ?? '–'}</td>
    <td>${run.model ?? '–'}</td>
    <td class="muted">${formatDateTime(run.startedAt)}</td>
    <td>
      <button
        ?hidden=${!hasRole('lead')}
        class="ghost icon-only"
        aria-label=${strings.delete}
        title=${strings.delete}
        @click=${() => remove(run)}
      >
        ${icons.trash}
      </button>
    </td>
  </tr>`
}

export function runTable(runs: StoredRun[], actions: RunActions): TemplateResult {
  const { dataset, promptVersion, model } = strings.pins
  const titles = [strings.run, strings.results, dataset, promptVersion, model, strings.started]
  return html`<div class="runs">
    <table>
      <thead>
        <tr>
          <th><span class="visually-hidden">${strings.compare}</span></th>
          ${titles.map((title) => html`<th>${title}</th>`)}
          <th><span class="visually-hidden">${strings.delete}</span></th>
        </tr>
      </thead>
      <tbody>
        ${repeat(
          runs,
          ({ id }) => id,
          (run) => runRow(run, actions),
        )}
      </tbody>
    </table>
  </div>`
}
