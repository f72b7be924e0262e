import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { getFilter } from '../../platform/router.js'
import { currentUser } from '../../platform/session.js'
import { lazyTab } from '../../ui/lazy-tab.js'
import { sharedStyles } from '../../ui/styles.js'
import { tabs, tabStyles } from '../../ui/tabs.js'
import './new-project.js'
import { settingsStrings as strings } from './settings-strings.js'
import { SETTINGS_TABS } from './settings-tabs.js'

function currentTab() {
  return SETTINGS_TABS.find(({ name }) => name === getFilter('tab')) ?? SETTINGS_TABS[0]
}

@customElement('tb-settings')
export class SettingsPage extends LitElement {
  static override styles = [
    sharedStyles,
    tabStyles,
    css`
      .sections {
        max-width: 960px;
        padding-bottom: 40px;
      }
      .page-body {
        padding-block: 0;
      }
    `,
  ]

  private tab = lazyTab(this, currentTab)

  override render() {
    const links = SETTINGS_TABS.map((tab) => ({
      title: tab.title,
      href: `/settings?tab=${tab.name}`,
      current: tab === currentTab(),
    }))
    const sections = this.tab.render((tab) => tab.render())
    return html`<header class="page-header">
        <h1>${strings.title}</h1>
        ${tabs(strings.title, links)}
        <tb-new-project ?hidden=${!currentUser().owner}></tb-new-project>
      </header>
      <div class="page-body"><div class="sections">${sections}</div></div>`
  }
}
