import { css, html, nothing, type TemplateResult } from 'lit'
import type { GradingPage } from '../../../server/contract/stored-runs.js'
import { caseStrings } from '../datasets/case-strings.js'
import { splitInput } from '../datasets/case-text.js'
import { entry, evidenceOf, folded, messageEntry } from '../datasets/case-view.js'
import { strings as datasetStrings } from '../datasets/strings.js'
import { callStrings, callText } from '../traces/call-text.js'
import { gradeStrings } from './grade-strings.js'
import { outputView } from './result-view.js'

export type GradingItem = GradingPage['items'][number]

/** What the judge is shown too. */
function expectations(held: NonNullable<GradingItem['case']>): TemplateResult {
  const { verdict, answer, note, approvedAnswer, correctCall, rubric } = held
  const { earlier, question } = splitInput(held.input)
  const evidence = evidenceOf(held)
  return html`${folded(datasetStrings.earlier(earlier.length), earlier.map(messageEntry))}
  ${entry(datasetStrings.question, question ?? datasetStrings.noQuestion)}
  ${folded(datasetStrings.evidence(evidence.length), evidence)}
  ${approvedAnswer && entry(gradeStrings.approved, approvedAnswer, 'pass')}
  ${correctCall && entry(callStrings.correctCall, callText(correctCall), 'pass')}
  ${verdict === 'fail' && answer ? entry(datasetStrings.answers.fail, answer, 'fail') : nothing}
  ${note && entry(datasetStrings.note, note)}
  ${folded(caseStrings.checkTypes.rubric, rubric ? [html`<p class="text">${rubric}</p>`] : [])}`
}

export function gradingItemView({ result, case: held, masked }: GradingItem): TemplateResult {
  const unheld = html`${entry(datasetStrings.question, result.question || result.caseId)}
    <p class="notice warning">${gradeStrings.cannotGrade}</p>`
  return html`<div class="page-body item">
    <div class="stack">${held ? expectations(held) : unheld}</div>
    <div class="stack">
      ${outputView(result, gradeStrings.answer)}
      ${masked ? html`<p class="notice warning">${gradeStrings.masked}</p>` : nothing}
    </div>
  </div>`
}

export const gradingStyles = css`
  :host {
    display: block;
    scroll-margin-top: 120px;
  }
  .controls {
    position: sticky;
    top: 0;
    z-index: 1;
    padding: 8px 20px;
    border-bottom: 1px solid var(--border);
    background: var(--bg);
  }
  .controls .notice {
    flex-basis: 100%;
  }
  .filters {
    padding-block: 4px;
  }
  .filters .tabs {
    flex-basis: auto;
  }
  .give {
    min-width: 112px;
    min-height: 34px;
  }
  .pass {
    --tone: var(--success);
  }
  .fail {
    --tone: var(--danger);
  }
  .give .icon {
    color: var(--tone);
  }
  .give[aria-pressed='true'] {
    border-color: var(--tone);
    color: var(--tone);
  }
  .item {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(360px, 100%), 1fr));
    align-items: start;
    gap: 24px;
  }
  .output {
    max-height: none;
    font-size: 14px;
  }
  .entry {
    margin: 0;
    padding-left: 10px;
    border-left: 2px solid var(--tone, var(--border));
  }
  .entry dd {
    margin: 0;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .folded summary {
    min-height: 24px;
    padding: 0;
  }
  .folded > div {
    max-height: 50vh;
    margin-top: 8px;
    overflow: auto;
  }
`
