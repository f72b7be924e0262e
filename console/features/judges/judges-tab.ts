import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import { onNavigate } from '../../platform/router.js'
import { subscribe } from '../../platform/subscribe.js'
import { sharedStyles } from '../../ui/styles.js'
import { judgingData, type Judging } from './judge-data.js'
import './judge-list.js'
import './judge-view.js'
import './judging-settings.js'
import './rule-list.js'

function view(judging: Judging) {
  const { opened } = judging
  if (opened) {
    return keyed(opened.id, html`<tb-judge .judge=${opened} .judging=${judging}></tb-judge>`)
  }
  return html`<tb-rule-list></tb-rule-list>
    <tb-judging-settings .judging=${judging}></tb-judging-settings>
    <tb-judge-list .judging=${judging}></tb-judge-list>`
}

@customElement('tb-judges')
export class JudgesTab extends LitElement {
  static override styles = sharedStyles

  private data = judgingData(this)

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  override render() {
    return html`<div @changed=${this.data.reload}>${this.data.render(view)}</div>`
  }
}
