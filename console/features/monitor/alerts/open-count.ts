import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { IncidentPage } from '../../../../server/contract/alerts.js'
import { api } from '../../../platform/api.js'
import { formatNumber } from '../../../platform/format.js'
import { subscribe } from '../../../platform/subscribe.js'
import { sharedStyles } from '../../../ui/styles.js'
import { INCIDENTS, onIncidentsChanged } from './incidents.js'
import { strings } from './strings.js'

/** The badge on the Alerts tab. */
@customElement('tb-open-incidents')
export class OpenIncidents extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      :host {
        display: inline;
        position: relative;
      }
      .chip {
        margin: -2px 0 -2px 6px;
        font-variant-numeric: tabular-nums;
      }
    `,
  ]

  private count = new Task(this, {
    args: () => [],
    task: async () => (await api.get<IncidentPage>(INCIDENTS, { limit: 1 })).open,
  })

  constructor() {
    super()
    subscribe(this, () => onIncidentsChanged(() => void this.count.run()))
  }

  override render() {
    const open = this.count.value
    if (!open) return nothing
    return html`<span class="chip danger" aria-hidden="true">${formatNumber(open)}</span
      ><span class="visually-hidden">${strings.openCount(open)}</span>`
  }
}
