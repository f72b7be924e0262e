import { Task } from '@lit/task'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import type { FilterOptions } from '../../../server/contract/browse.js'
import type { CategoryList } from '../../../server/contract/taxonomy.js'
import { api } from '../../platform/api.js'
import { navigate, setFilters } from '../../platform/router.js'
import { filterBarStyles, filterChip } from '../../ui/filter-chip.js'
import { select } from '../../ui/select.js'
import { sharedStyles } from '../../ui/styles.js'
import { toastError } from '../../ui/toast.js'
import { metricName, missedName } from '../monitor/metrics.js'
import { scoreName } from '../judges/names.js'
import { SEGMENT_PREFIX, tracesAddress } from './addresses.js'
import { strings } from './browse-strings.js'
import { signalName } from './trace-chips.js'

type Option = [value: string, text: string]
type Changed = { target: HTMLInputElement }

const HOUR_MS = 3_600_000
const PERIOD_HOURS = new Map(Object.entries({ hour: 1, day: 24, week: 168, month: 720 }))
const VERDICTS = ['pass', 'fail', 'unlabelled'] as const

const plain = (values: string[] = []) => values.map((value): Option => [value, value])

/** What a `datetime-local` field shows for an instant. */
function localTime(instant = ''): string {
  const time = new Date(instant)
  const shifted: string | null = new Date(+time - time.getTimezoneOffset() * 60_000).toJSON()
  return shifted?.slice(0, 16) ?? ''
}

function addSegment({ target }: Changed) {
  const [, name, value] = /^(.+?)=(.+)$/.exec(target.value.trim()) ?? []
  if (!name || !value) return void target.reportValidity()
  target.value = ''
  setFilters({ [SEGMENT_PREFIX + name.trim()]: value.trim() })
}

function scoreCondition({ score = '', scoreFrom, scoreTo }: Record<string, string>): string {
  return [scoreFrom, strings.score(scoreName(score)), scoreTo].filter(Boolean).join(' ≤ ')
}

@customElement('tb-trace-filters')
export class FilterBar extends LitElement {
  static override styles = [
    sharedStyles,
    filterBarStyles,
    css`
      input[list] {
        width: 200px;
      }
    `,
  ]

  @property({ attribute: false }) filter: Record<string, string> = {}
  /** A period is put in the URL as its start, so that a shared link shows the same traces. */
  @state() private period?: { name: string; from?: string }

  private readonly offered = new Task(this, {
    args: () => [],
    task: async () => {
      const [options, { categories }] = await Promise.all([
        api.get<FilterOptions>('/api/v1/trace-filters'),
        api.get<CategoryList>('/api/v1/categories'),
      ])
      return { ...options, categories }
    },
    onError: toastError,
  })

  reload() {
    void this.offered.run()
  }

  private choice(
    name: 'signal' | 'verdict' | 'category' | 'model' | 'environment',
    offered: Option[],
  ) {
    const value = this.filter[name] ?? ''
    const listed = !value || offered.some(([option]) => option === value)
    const unlisted: Option[] = listed
      ? []
      : [[value, name === 'signal' ? signalName(value) : value]]
    if (offered.length + unlisted.length === 0) return nothing
    const label = strings[name]
    const options: Option[] = [['', strings.any(label)], ...offered, ...unlisted]
    const onChange = (chosen: string) => setFilters({ [name]: chosen })
    return html`<span class=${value && 'set'}>${select({ label, options, value, onChange })}</span>`
  }

  private choosePeriod(name: string) {
    const hours = PERIOD_HOURS.get(name)
    const from = hours ? new Date(Date.now() - hours * HOUR_MS).toISOString() : undefined
    this.period = { name, from: name === 'custom' ? this.filter.from : from }
    if (name !== 'custom') setFilters({ from, to: null })
  }

  private timeField(name: 'from' | 'to') {
    const changed = ({ target }: Changed) => {
      const instant = target.value ? new Date(target.value).toISOString() : undefined
      this.period = { name: 'custom', from: name === 'from' ? instant : this.filter.from }
      setFilters({ [name]: instant })
    }
    return html`<label class="row muted">
      ${strings[name]}
      <input
        type="datetime-local"
        max="2199-12-30T23:59"
        .value=${live(localTime(this.filter[name]))}
        @change=${changed}
      />
    </label>`
  }

  private timeChoice() {
    const { from, to } = this.filter
    const chosen = this.period?.from === from && !to ? this.period?.name : undefined
    const value = chosen ?? (from || to ? 'custom' : '')
    const options: Option[] = [
      ['', strings.any(strings.time)],
      ...Object.entries(strings.periods),
      ['custom', strings.customPeriod],
    ]
    const onChange = (name: string) => this.choosePeriod(name)
    return html`<span class=${value && 'set'}
        >${select({ label: strings.time, options, value, onChange })}</span
      >
      ${value === 'custom' ? [this.timeField('from'), this.timeField('to')] : nothing}`
  }

  private segmentChoice(segments: FilterOptions['segments']) {
    const pairs = segments.flatMap(({ name, values }) => values.map((value) => `${name}=${value}`))
    const chosen = Object.entries(this.filter).filter(([name]) => name.startsWith(SEGMENT_PREFIX))
    return html`<input
        list="segments"
        pattern=".+=.+"
        aria-label=${strings.segment}
        title=${strings.segmentHint}
        placeholder=${strings.segmentHint}
        @change=${addSegment}
      />
      <datalist id="segments">
        ${pairs.map((pair) => html`<option value=${pair}></option>`)}
      </datalist>
      ${chosen.map(([name, value]) => filterChip([name], `${name.slice(SEGMENT_PREFIX.length)}=${value}`))}`
  }

  override render() {
    const {
      signals = [],
      categories = [],
      segments = [],
      models,
      environments = [],
    } = this.offered.value ?? {}
    const { conversation, outcome, without, score } = this.filter
    const clear = html`<button class="ghost" @click=${() => navigate(tracesAddress())}>
      ${strings.clear}
    </button>`
    return html`<div class="row wrap" role="group" aria-label=${strings.filters}>
      ${this.timeChoice()}
      ${this.choice(
        'signal',
        signals.map((kind) => [kind, signalName(kind)]),
      )}
      ${this.choice(
        'verdict',
        VERDICTS.map((verdict) => [verdict, strings.verdicts[verdict]]),
      )}
      ${this.choice(
        'category',
        categories.map(({ id, name }) => [id, name]),
      )}
      ${this.choice('model', plain(models))}
      ${this.choice('environment', environments.length > 1 ? plain(environments) : [])}
      ${this.segmentChoice(segments)}
      ${conversation && filterChip(['conversation'], `${strings.conversation} ${conversation}`)}
      ${outcome && filterChip(['outcome'], metricName(outcome))}
      ${without && filterChip(['without'], missedName(without))}
      ${score && filterChip(['score', 'scoreFrom', 'scoreTo'], scoreCondition(this.filter))}
      ${Object.keys(this.filter).length > 0 ? clear : nothing}
    </div>`
  }
}
