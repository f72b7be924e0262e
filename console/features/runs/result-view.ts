import { html, nothing, type TemplateResult } from 'lit'
import type { CaseResult, CheckResult } from '../../../server/contract/runs.js'
import type { ComparedCase, ResultPage } from '../../../server/contract/stored-runs.js'
import { formatDuration } from '../../platform/format.js'
import { icons } from '../../ui/icons.js'
import { emptyState } from '../../ui/states.js'
import { caseAddress } from '../datasets/addresses.js'
import { caseStrings } from '../datasets/case-strings.js'
import { strings } from './strings.js'

const TONES = {
  pass: 'success',
  fix: 'success',
  fail: 'danger',
  regression: 'danger',
  error: 'warning',
  unchecked: '',
  unable: '',
  still_failing: '',
  still_passing: '',
}

const CHECK_NAMES = { ...caseStrings.checkTypes, label: strings.labelCheck }

interface Row extends Pick<ComparedCase, 'caseId' | 'dataset' | 'critical' | 'categories'> {
  chip: TemplateResult
  question?: string | null
  open: boolean
}

export const noCases = () => emptyState({ icon: icons.document, title: strings.noCases })

function unmetCheck({ type, value, passed, reason }: CheckResult): TemplateResult {
  return html`<li class=${passed === null ? 'muted' : 'failed'}>
    ${passed === null ? icons.alert : icons.close}
    <div>
      <span class="kind">${CHECK_NAMES[type]}</span> <span class="text">${value}</span>
      <p class="muted small">${reason ?? (passed === null ? strings.notApplied : '')}</p>
    </div>
  </li>`
}

/** Text is shown as it was checked, not as Markdown. */
function outputView(result: CaseResult | null, role = ''): TemplateResult {
  if (!result) {
    return html`<div class="side">
      <h3>${role}</h3>
      <p class="muted">${strings.notInRun}</p>
    </div>`
  }
  const { status, output, error, checks, attempts, latencyMs } = result
  const passed = checks.filter((check) => check.passed).length
  const facts = [
    passed > 0 && strings.checksPassed(passed),
    attempts && attempts.made > 1 && strings.attempts(attempts.passed, attempts.made),
    typeof latencyMs === 'number' && formatDuration(latencyMs),
  ]
  return html`<div class="side">
    <div class="row">
      ${role && html`<h3>${role}</h3>`}
      ${role && html`<span class="chip ${TONES[status]}">${strings.statuses[status]}</span>`}
      <span class="muted small">${facts.filter(Boolean).join(' · ')}</span>
    </div>
    ${error && html`<p class="notice warning">${error}</p>`}
    ${output && html`<p class="output text" tabindex="0">${output}</p>`}
    ${output || error ? nothing : html`<p class="muted">${strings.noOutput}</p>`}
    <ul>
      ${checks.filter((check) => !check.passed).map(unmetCheck)}
    </ul>
  </div>`
}

function caseRow(row: Row, outputs: TemplateResult[]): TemplateResult {
  const { caseId, dataset, question, critical, categories } = row
  return html`<details class="case" ?open=${row.open}>
    <summary class="row">
      ${icons.chevron}${row.chip}
      <span class="question truncate spacer">${question || caseId}</span>
      ${critical ? html`<span class="chip danger">${caseStrings.critical}</span>` : nothing}
      ${categories.map((name) => html`<span class="chip filed"><span class="truncate">${name}</span></span>`)}
    </summary>
    <div class="sides">${outputs}</div>
    <p class="origin small">
      ${
        dataset === null
          ? html`<code class="muted">${caseId}</code>`
          : html`<a href=${caseAddress(dataset, caseId)}>${strings.openCase}</a>`
      }
    </p>
  </details>`
}

export function resultRow(result: ResultPage['results'][number]): TemplateResult {
  const { status } = result
  const chip = html`<span class="status chip ${TONES[status]}">${strings.statuses[status]}</span>`
  return caseRow({ ...result, chip, open: false }, [outputView(result)])
}

export function comparedRow(pair: ComparedCase): TemplateResult {
  const { change, baseline, candidate, critical } = pair
  const chip = html`<span class="status chip ${TONES[change]}">${strings.changes[change]}</span>`
  const open = change === 'regression' || (critical && candidate?.status !== 'pass')
  return caseRow({ ...pair, chip, open, question: candidate?.question ?? baseline?.question }, [
    outputView(baseline, strings.baseline),
    outputView(candidate, strings.candidate),
  ])
}
