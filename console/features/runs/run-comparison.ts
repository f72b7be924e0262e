import { html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import type { CaseChange, Comparison } from '../../../server/contract/stored-runs.js'
import { api, withQuery } from '../../platform/api.js'
import { formatNumber } from '../../platform/format.js'
import { language } from '../../platform/i18n.js'
import { getFilter, setFilters } from '../../platform/router.js'
import { icons } from '../../ui/icons.js'
import { PagedList } from '../../ui/paged-list.js'
import { sharedStyles } from '../../ui/styles.js'
import { tabs, tabStyles } from '../../ui/tabs.js'
import './blind-card.js'
import { gateRule, ruleStrings, ruleStyles } from './gate-rule.js'
import { comparedRow, noCases } from './result-view.js'
import { runCard, RUNS } from './run-facts.js'
import './smoke-card.js'
import { strings } from './strings.js'
import { factStyles, resultStyles } from './styles.js'

const TONES = { pass: 'success', worse: 'danger', error: 'warning', too_few: 'warning' }

function banner({ verdict, sentence, candidate }: Comparison) {
  // A canary is judged against its own history, not by the gate's margin.
  if (candidate.kind === 'canary' && verdict.reason !== 'incomparable') {
    return html`<p class="verdict notice" role="status">${strings.flips(verdict)}</p>`
  }
  // The line that sets a judge ends the sentence, and is there to be copied.
  const [words, line] = sentence.split(/(?=judge: \{)/)
  const goStrict = () => setFilters({ mode: 'strict' })
  return html`<div class="verdict notice row ${TONES[verdict.outcome]}" role="status">
    ${verdict.outcome === 'pass' ? icons.check : icons.alert}
    <p class="spacer">${words}${line && html`<code>${line}</code>`}</p>
    ${verdict.outcome === 'too_few' ? html`<button @click=${goStrict}>${ruleStrings.useStrict}</button>` : nothing}
  </div>`
}

@customElement('tb-run-comparison')
export class RunComparison extends LitElement {
  static override styles = [sharedStyles, tabStyles, factStyles, resultStyles, ruleStyles]

  @property() run = ''
  @property() baseline = ''
  @property() change = ''
  @property() category = ''
  @property() margin = ''
  @property() mode = ''
  @state() private compared?: Comparison

  private readonly cases = new PagedList(this, async (cursor) => {
    const { baseline, change, category, margin, mode } = this
    const path = `${RUNS}/${encodeURIComponent(this.run)}/comparison`
    const query = { baseline, change, category, margin, mode, cursor }
    const page = await api.get<Comparison>(path, { ...query, language: language.slice(0, 2) })
    if (margin === this.margin && mode === this.mode) this.compared = page
    return { items: page.cases, nextCursor: page.nextCursor }
  })

  override willUpdate(changed: PropertyValues) {
    // A verdict must never stand under a rule that did not give it.
    const hasNewRule = changed.has('margin') || changed.has('mode')
    if (hasNewRule) this.compared = undefined
    if (hasNewRule || changed.has('change') || changed.has('category')) void this.cases.restart()
  }

  private addressWith(filters: { change?: CaseChange; category?: string }) {
    const { run, baseline, change, category, margin, mode } = this
    const kind = getFilter('kind')
    return withQuery('/runs', { run, baseline, kind, margin, mode, change, category, ...filters })
  }

  override render() {
    const isCanary = (this.compared?.candidate.kind ?? getFilter('kind')) === 'canary'
    return html`${isCanary ? nothing : gateRule(this)}${this.renderComparison()}`
  }

  private renderComparison() {
    const { compared } = this
    const cases = this.cases.render(
      (pairs) => html`${repeat(pairs, ({ caseId }) => caseId, comparedRow)}`,
      noCases,
    )
    if (!compared) return cases
    const { verdict, baseline, candidate, categories } = compared
    const comparable = verdict.reason !== 'incomparable'
    return html`<div class="page-body stack">
        ${banner(compared)}
        <div class="cards">
          ${runCard(baseline, strings.baseline, verdict.differences)}
          ${runCard(candidate, strings.candidate, verdict.differences)}
        </div>
        ${categories.some(({ category }) => category) ? this.renderCategories(compared) : nothing}
        ${verdict.differences.includes('datasetHash') ? nothing : html`<tb-blind-card run=${this.run} baseline=${this.baseline}></tb-blind-card>`}
        ${comparable && candidate.kind === 'gate' ? html`<tb-smoke-card .run=${candidate.id}></tb-smoke-card>` : nothing}
      </div>
      ${comparable ? [this.renderFilters(compared), cases] : nothing}`
  }

  private renderCategories({ categories }: Comparison) {
    const flips = (count: number, tone: string) =>
      html`<td class="number ${count > 0 ? tone : 'muted'}">${formatNumber(count)}</td>`
    const row = ({ category, cases, ...counts }: Comparison['categories'][number]) =>
      html`<tr>
        <td>
          ${
            category === null
              ? html`<span class="muted">${strings.noCategory}</span>`
              : html`<a href=${this.addressWith({ category, change: undefined })}>${category}</a>`
          }
        </td>
        <td class="number">${formatNumber(counts.baselinePassed)} / ${formatNumber(cases)}</td>
        <td class="number">${formatNumber(counts.candidatePassed)} / ${formatNumber(cases)}</td>
        ${flips(counts.regressions, 'worse')} ${flips(counts.fixes, 'better')}
      </tr>`
    const { regression, fix } = strings.changes
    return html`<div class="card categories" tabindex="0">
      <table>
        <thead>
          <tr>
            <th>${strings.category}</th>
            ${[strings.baseline, strings.candidate, regression, fix].map((title) => html`<th class="number">${title}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${categories.map(row)}
        </tbody>
      </table>
    </div>`
  }

  private renderFilters({ changes }: Comparison) {
    const link = (title: string, change?: CaseChange) => ({
      title,
      href: this.addressWith({ change }),
      current: this.change === (change ?? ''),
    })
    const links = changes
      .filter(({ cases }) => cases > 0)
      .map(({ change, cases }) => link(`${strings.changes[change]} ${formatNumber(cases)}`, change))
    return html`<div class="filters row">
      <h2>${strings.cases}</h2>
      ${tabs(strings.cases, [link(strings.all), ...links])}
      ${
        this.category &&
        html`<a
          class="chip accent"
          title=${strings.showAll}
          href=${this.addressWith({ category: undefined })}
          >${this.category}${icons.close}</a
        >`
      }
    </div>`
  }
}
