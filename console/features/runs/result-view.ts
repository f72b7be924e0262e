import { html, nothing, type TemplateResult } from 'lit'
import type { CheckResult } from '../../../server/contract/runs.js'
import type {
  ComparedCase,
  Grade,
  GradedResult,
  ResultPage,
} from '../../../server/contract/stored-runs.js'
import { formatDuration } from '../../platform/format.js'
import { getFilter } from '../../platform/router.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { emptyState } from '../../ui/states.js'
import { caseAddress } from '../datasets/addresses.js'
import { caseStrings } from '../datasets/case-strings.js'
import { callText } from '../traces/call-text.js'
import { gradingAddress } from './grade-links.js'
import { gradeStrings } from './grade-strings.js'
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

export function describeGrade({ verdict, by }: Pick<Grade, 'verdict'> & Partial<Grade>): string {
  return by ? gradeStrings.verdictBy(strings.statuses[verdict], by) : strings.statuses[verdict]
}

/** A judge's reason and a person's word say why, even of a pass. Other passed checks are counted. */
const isListed = ({ type, passed }: CheckResult) => !passed || type === 'rubric' || type === 'label'

function checkView({ type, value, arguments: given, passed, reason }: CheckResult): TemplateResult {
  const why = reason ?? (passed === null ? strings.notApplied : '')
  const [tone, icon] = passed ? ['passed', icons.check] : ['failed', icons.close]
  // A rubric runs to many lines, and the case shows it.
  const [text, detail] = type === 'rubric' && why ? [why, ''] : [value, why]
  return html`<li class=${passed === null ? 'muted' : tone}>
    ${passed === null ? icons.alert : icon}
    <div>
      <span class="kind">${CHECK_NAMES[type]}</span> <span class="text">${text}</span>
      ${given && html`<code>${given}</code>`}
      ${detail && detail !== text ? html`<p class="muted small">${detail}</p>` : nothing}
    </div>
  </li>`
}

function gradeView({ grade, uploaded, status }: GradedResult) {
  if (!grade || !uploaded) return nothing
  const stance = grade.verdict === uploaded.status ? gradeStrings.agrees : gradeStrings.overrules
  const before =
    uploaded.gradedBy === 'judge' ? stance : gradeStrings.inFile(strings.statuses[uploaded.status])
  const passed = grade.verdict === 'pass'
  return html`<li class=${passed ? 'passed' : 'failed'}>
    ${icons.user}
    <div>
      <span class="kind">${describeGrade(grade)}</span>
      <p class="muted small">${status === grade.verdict ? before : gradeStrings.otherAttempts}</p>
    </div>
  </li>`
}

function gradeLink({ caseId, output, toolCalls, gradedBy }: GradedResult, run?: string) {
  const hasAnswer = typeof output === 'string' || Boolean(toolCalls?.length)
  if (!run || !hasAnswer || !hasRole('lead')) return nothing
  return html`<a class="small" href=${gradingAddress(run, undefined, caseId)}
    >${gradedBy === 'judge' ? gradeStrings.overrule : gradeStrings.grade}</a
  >`
}

/** Text is shown as it was checked, not as Markdown. With `run`, it links to grading. */
export function outputView(result: GradedResult | null, role = '', run?: string): TemplateResult {
  if (!result) {
    return html`<div class="side">
      <h3>${role}</h3>
      <p class="muted">${strings.notInRun}</p>
    </div>`
  }
  const { status, output, toolCalls = [], error, checks, gradedBy, unable } = result
  const { attempts, latencyMs } = result
  const passed = checks.filter((check) => !isListed(check)).length
  const facts = [
    gradedBy && gradeStrings.gradedBy[gradedBy],
    passed > 0 && strings.checksPassed(passed),
    attempts && attempts.made > 1 && strings.attempts(attempts.passed, attempts.made),
    typeof latencyMs === 'number' && formatDuration(latencyMs),
  ]
  const isEmpty = !output && !error && toolCalls.length === 0
  return html`<div class="side">
    <div class="row wrap">
      ${role && html`<h3>${role}</h3>`} ${role && statusChip(result)}
      <span class="muted small spacer">${facts.filter(Boolean).join(' · ')}</span>
      ${gradeLink(result, run)}
    </div>
    ${error && html`<p class="notice warning">${error}</p>`}
    ${toolCalls.map((call) => html`<p class="call">${icons.tool}<code class="text">${callText(call)}</code></p>`)}
    ${output && html`<p class="output text" tabindex="0">${output}</p>`}
    ${isEmpty ? html`<p class="muted">${strings.noOutput}</p>` : nothing}
    <ul>
      ${gradeView(result)} ${checks.filter(isListed).map(checkView)}
    </ul>
    ${unable && status === 'unchecked' ? html`<p class="notice warning">${gradeStrings.unableText[unable]}</p>` : nothing}
  </div>`
}

function statusChip({ status, unable }: GradedResult): TemplateResult {
  const text = unable && status === 'unchecked' ? strings.changes.unable : strings.statuses[status]
  return html`<span class="status chip ${TONES[status]}">${text}</span>`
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
  const output = outputView(result, '', getFilter('run'))
  return caseRow({ ...result, chip: statusChip(result), open: false }, [output])
}

export function comparedRow(pair: ComparedCase): TemplateResult {
  const { change, baseline, candidate, critical } = pair
  const chip = html`<span class="status chip ${TONES[change]}">${strings.changes[change]}</span>`
  const open = change === 'regression' || (critical && candidate?.status !== 'pass')
  return caseRow({ ...pair, chip, open, question: candidate?.question ?? baseline?.question }, [
    outputView(baseline, strings.baseline, getFilter('baseline')),
    outputView(candidate, strings.candidate, getFilter('run')),
  ])
}
