import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { MonitoredSegments } from '../../../server/contract/monitor.js'
import { getFilter, onNavigate, setFilters } from '../../platform/router.js'
import { subscribe } from '../../platform/subscribe.js'
import { filterBarStyles, filterChip } from '../../ui/filter-chip.js'
import { select } from '../../ui/select.js'
import { sharedStyles } from '../../ui/styles.js'
import { SEGMENT_PREFIX } from '../traces/addresses.js'
import { dayFields, dayFieldStyles } from './day-fields.js'
import { segmentName } from './metrics.js'
import { offeredSegments } from './monitor-data.js'
import { daysOf, parseDays } from './periods.js'
import { currentScope, DEFAULT_PERIOD, MOST_SEGMENTS, PRODUCTION, segmentsOf } from './scope.js'
import { strings } from './strings.js'

/** Periods picked for a comparison belong to the period that they were picked in. */
function choosePeriod(period: string) {
  setFilters({ period: period === DEFAULT_PERIOD ? null : period, before: null, after: null })
}

function addSegment({ target }: { target: HTMLSelectElement }) {
  const name = target.selectedOptions[0]?.dataset.segment
  const { value } = target
  target.selectedIndex = 0
  if (name) setFilters({ [SEGMENT_PREFIX + name]: value })
}

function chosenSegment([name, value]: [string, string]) {
  return filterChip([SEGMENT_PREFIX + name], `${segmentName(name)} = ${value}`)
}

function segmentGroup({ name, values, capped }: MonitoredSegments['segments'][number]) {
  const title = segmentName(name)
  return html`<optgroup label=${capped ? strings.cappedGroup(title) : title}>
    ${values.map((value) => html`<option data-segment=${name} value=${value}>${value}</option>`)}
  </optgroup>`
}

/** Chooses the period, environment and segments, which it keeps in the URL. */
@customElement('tb-monitor-scope')
export class ScopeBar extends LitElement {
  static override styles = [
    sharedStyles,
    dayFieldStyles,
    filterBarStyles,
    css`
      .zone {
        margin-inline-start: auto;
      }
    `,
  ]

  @property({ attribute: false }) scope = currentScope()

  private offered = offeredSegments(this)

  constructor() {
    super()
    // Changing to custom dates changes the URL and leaves the scope as it is.
    subscribe(this, () => onNavigate(() => this.requestUpdate()))
  }

  private periodChoice() {
    const period = getFilter('period') ?? DEFAULT_PERIOD
    const custom = parseDays(period) !== undefined
    const { first, last } = daysOf(this.scope)
    const preset = period in strings.periods ? period : DEFAULT_PERIOD
    const choice = select({
      label: strings.period,
      options: [...Object.entries(strings.periods), ['custom', strings.custom]],
      value: custom ? 'custom' : preset,
      onChange: (name) => choosePeriod(name === 'custom' ? `${first}/${last}` : name),
    })
    return html`${choice}${custom ? dayFields(strings.period, this.scope, choosePeriod) : nothing}`
  }

  private environmentChoice(environments: string[]) {
    const { environment } = this.scope
    const names = [...new Set([PRODUCTION, ...environments, environment])]
    const choice = select({
      label: strings.environment,
      options: names.map((name) => [name, name]),
      value: environment,
      onChange: (name) => setFilters({ environment: name === PRODUCTION ? null : name }),
    })
    const warning = html`<span class="chip warning">${strings.notProduction}</span>`
    return html`${choice}${environment === PRODUCTION ? nothing : warning}`
  }

  private segmentChoice({ segments, ignored }: MonitoredSegments) {
    const chosen = Object.keys(segmentsOf(this.scope))
    const others = segments.filter(({ name }) => !chosen.includes(name))
    if (others.length === 0 || chosen.length >= MOST_SEGMENTS) return nothing
    return html`<select aria-label=${strings.addFilter} @change=${addSegment}>
      <option value="">${strings.addFilter}</option>
      ${others.map(segmentGroup)}
      ${ignored.length > 0 ? html`<option disabled>${strings.ignored(ignored.join(', '))}</option>` : nothing}
    </select>`
  }

  override render() {
    const offered = this.offered.reply()
    return html`<div class="row wrap" role="group" aria-label=${strings.filters}>
      ${this.periodChoice()} ${this.environmentChoice(offered?.environments ?? [])}
      ${Object.entries(segmentsOf(this.scope)).map(chosenSegment)}
      ${offered && this.segmentChoice(offered)}
      <span class="zone hint">${strings.zone(this.scope.zone)}</span>
    </div>`
  }
}
