import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import type { AlertSettings, Incident, IncidentPage } from '../../../../server/contract/alerts.js'
import { api, withQuery } from '../../../platform/api.js'
import { getFilter, onNavigate } from '../../../platform/router.js'
import { hasRole } from '../../../platform/session.js'
import { subscribe } from '../../../platform/subscribe.js'
import '../../../ui/dialog.js'
import { icons } from '../../../ui/icons.js'
import { PagedList } from '../../../ui/paged-list.js'
import { emptyState, errorState, loadingState } from '../../../ui/states.js'
import { sharedStyles } from '../../../ui/styles.js'
import { tabs, tabStyles } from '../../../ui/tabs.js'
import { monitorTitles } from '../monitor-tabs.js'
import { scopeFilters, sentenceLanguage } from '../scope.js'
import { monitorStyles } from '../styles.js'
import './close-form.js'
import './detection-settings.js'
import { incidentCard, incidentStyles } from './incident-card.js'
import { ALERT_SETTINGS, INCIDENTS, onIncidentsChanged } from './incidents.js'
import { strings } from './strings.js'
import './webhook-settings.js'

const VIEWS = ['open', 'closed', 'settings'] as const

const currentView = () => VIEWS.find((view) => view === getFilter('view')) ?? 'open'
const currentStatus = () => (currentView() === 'closed' ? 'closed' : 'open')

@customElement('tb-monitor-alerts')
export class AlertsTab extends LitElement {
  static override styles = [
    sharedStyles,
    tabStyles,
    monitorStyles,
    incidentStyles,
    css`
      :host {
        max-width: 820px;
      }
      .tabs {
        margin: -6px -3px 0;
      }
      tb-webhook-troubles {
        display: contents;
      }
    `,
  ]

  @state() private closing?: number

  private incidents = new PagedList(this, (cursor) =>
    api.get<IncidentPage>(INCIDENTS, {
      status: currentStatus(),
      language: sentenceLanguage,
      cursor,
    }),
  )
  private settings = new Task(this, {
    args: () => [],
    task: () => api.get<AlertSettings>(ALERT_SETTINGS),
  })

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => void this.incidents.restart()))
    subscribe(this, () => onIncidentsChanged(() => void this.incidents.reload()))
  }

  override connectedCallback() {
    super.connectedCallback()
    void this.incidents.restart()
  }

  private finishClosing = () => {
    this.closing = undefined
    void this.incidents.reload()
  }

  private list() {
    const status = currentStatus()
    const card = (incident: Incident) => incidentCard(incident, () => (this.closing = incident.id))
    const none = { title: strings.none[status], text: strings.noneText[status] }
    return html`${hasRole('admin') ? html`<tb-webhook-troubles></tb-webhook-troubles>` : nothing}
    ${this.incidents.render(
      (incidents) => html`${incidents.map(card)}`,
      () => emptyState({ icon: icons.check, ...none }),
    )}`
  }

  private settingsView() {
    const { value, error } = this.settings
    const reload = () => this.settings.run()
    if (!value) return error ? errorState(error, reload) : loadingState()
    return html`<div>
      <tb-detection-settings .settings=${value} @changed=${reload}></tb-detection-settings>
      ${hasRole('admin') ? html`<tb-webhook-settings></tb-webhook-settings>` : nothing}
    </div>`
  }

  private closeDialog() {
    const { closing } = this
    const form = html`<tb-close-incident
      .incident=${closing}
      @done=${this.finishClosing}
    ></tb-close-incident>`
    return html`<tb-dialog
      heading=${closing ? strings.closeHeading(closing) : ''}
      .open=${closing !== undefined}
      @close=${() => (this.closing = undefined)}
      >${closing && form}</tb-dialog
    >`
  }

  override render() {
    const links = VIEWS.map((view) => ({
      title: strings.views[view],
      href: withQuery('/monitor/alerts', { ...scopeFilters(), view }),
      current: view === currentView(),
    }))
    const isOff = this.settings.value?.enabled === false
    return html`<div class="stack">
        ${tabs(monitorTitles.alerts, links)}
        <p class="muted small">${strings.verifiedOnly}</p>
        ${isOff ? html`<p class="notice warning">${strings.off}</p>` : nothing}
        ${currentView() === 'settings' ? this.settingsView() : this.list()}
      </div>
      ${this.closeDialog()}`
  }
}
