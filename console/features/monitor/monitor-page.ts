import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { withQuery } from '../../platform/api.js'
import { lazyTab } from '../../ui/lazy-tab.js'
import { sharedStyles } from '../../ui/styles.js'
import { tabs, tabStyles } from '../../ui/tabs.js'
import { MONITOR_TABS, monitorTitles } from './monitor-tabs.js'
import './scope-bar.js'
import { currentScope, scopeFilters } from './scope.js'

function currentTab() {
  const path = location.pathname.split('/').slice(0, 3).join('/')
  return MONITOR_TABS.find((tab) => tab.path === path) ?? MONITOR_TABS[0]
}

@customElement('tb-monitor')
export class MonitorPage extends LitElement {
  static override styles = [
    sharedStyles,
    tabStyles,
    css`
      .page-header {
        z-index: 3;
      }
      h1 {
        flex: none;
      }
      .page-body {
        max-width: 1320px;
        padding-bottom: 40px;
      }
    `,
  ]

  private tab = lazyTab(this, currentTab)

  override render() {
    const scope = currentScope()
    const links = MONITOR_TABS.map((tab) => ({
      title: tab.title,
      href: withQuery(tab.path, scopeFilters()),
      current: tab === currentTab(),
    }))
    const content = this.tab.render(({ view }) => view(scope))
    return html`<header class="page-header">
        <h1>${monitorTitles.page}</h1>
        ${tabs(monitorTitles.page, links)}
      </header>
      ${currentTab().scoped ? html`<tb-monitor-scope .scope=${scope}></tb-monitor-scope>` : nothing}
      <div class="page-body">${content}</div>`
  }
}
