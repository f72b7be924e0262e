import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { getFilter } from '../../../platform/router.js'
import { hasRole } from '../../../platform/session.js'
import { lazyTab } from '../../../ui/lazy-tab.js'
import { sharedStyles } from '../../../ui/styles.js'
import { tabs, tabStyles } from '../../../ui/tabs.js'
import { QUEUE_TABS, queueTitles } from './queue-tabs.js'

// Ranking is all settings.
const offeredTabs = () => QUEUE_TABS.filter(({ name }) => name !== 'ranking' || hasRole('lead'))

function currentTab() {
  return offeredTabs().find(({ name }) => name === getFilter('tab')) ?? QUEUE_TABS[0]
}

@customElement('tb-queue')
export class QueuePage extends LitElement {
  static override styles = [
    sharedStyles,
    tabStyles,
    css`
      .page-body {
        max-width: 1040px;
        padding-block: 0 40px;
      }
    `,
  ]

  private tab = lazyTab(this, currentTab)

  override render() {
    const links = offeredTabs().map((tab) => ({
      title: tab.title,
      href: `/queue?tab=${tab.name}`,
      current: tab === currentTab(),
    }))
    const content = this.tab.render(({ view }) => view)
    return html`<header class="page-header">
        <h1>${queueTitles.page}</h1>
        ${tabs(queueTitles.page, links)}
      </header>
      <div class="page-body">${content}</div>`
  }
}
