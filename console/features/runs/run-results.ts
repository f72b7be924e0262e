import { html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import type { ResultPage, StoredRun } from '../../../server/contract/stored-runs.js'
import { api } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import { subscribe } from '../../platform/subscribe.js'
import { PagedList } from '../../ui/paged-list.js'
import { sharedStyles } from '../../ui/styles.js'
import { noCases, resultRow } from './result-view.js'
import { runCard, RUNS } from './run-facts.js'
import './smoke-card.js'
import { strings } from './strings.js'
import { factStyles, resultStyles } from './styles.js'

/** One run, with no baseline. */
@customElement('tb-run-results')
export class RunResults extends LitElement {
  static override styles = [sharedStyles, factStyles, resultStyles]

  @property() run = ''
  @state() private stored?: StoredRun

  private readonly results = new PagedList(this, async (cursor) => {
    const path = `${RUNS}/${encodeURIComponent(this.run)}/results`
    const { run, results, nextCursor } = await api.get<ResultPage>(path, { cursor })
    this.stored = run
    return { items: results, nextCursor }
  })

  constructor() {
    super()
    subscribe(this, () => onChanged('runs', () => void this.results.reload()))
  }

  override firstUpdated() {
    void this.results.reload()
  }

  override render() {
    const { stored } = this
    const results = this.results.render((shown) => html`${shown.map(resultRow)}`, noCases)
    if (!stored) return results
    return html`<div class="page-body stack">
        ${runCard(stored)}
        ${stored.kind === 'gate' ? html`<tb-smoke-card .run=${stored.id}></tb-smoke-card>` : nothing}
      </div>
      <div class="filters row"><h2>${strings.cases}</h2></div>
      ${results}`
  }
}
