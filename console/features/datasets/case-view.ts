import { html, nothing, type TemplateResult } from 'lit'
import type {
  Case,
  CaseEdit,
  CaseView,
  Check,
  ReplayMessage,
} from '../../../server/contract/cases.js'
import { attachmentsOf } from '../traces/attachment.js'
import { withQuery } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { icons } from '../../ui/icons.js'
import { callStrings, callText } from '../traces/call-text.js'
import { caseStrings } from './case-strings.js'
import { proposalView, checkView } from './case-checks.js'
import { holdView, type HoldAction } from './case-hold.js'
import { holdStrings } from './hold-strings.js'
import { messageText, splitInput, toolText, documentText } from './case-text.js'
import { strings } from './strings.js'

interface CaseActions {
  resolve: (action: HoldAction) => unknown
  remove: () => unknown
  edit: () => unknown
  change: (edit: CaseEdit) => unknown
  accept: (check: Check) => unknown
}

/** Text is shown as it is exported, not as Markdown. */
export function caseView(
  evalCase: CaseView,
  actions: CaseActions,
  { open }: { open: boolean },
): TemplateResult {
  const { verdict, input, answer, correction, correctCall, note, categories, hold, rubric } =
    evalCase
  const { earlier, question } = splitInput(input)
  const evidence = evidenceOf(evalCase)

  return html`<details class="case" ?open=${open}>
    <summary class="row">
      ${icons.chevron}
      <span class="verdict chip ${verdict === 'pass' ? 'success' : 'danger'}"
        >${strings.verdicts[verdict]}</span
      >
      <span class="gist spacer">
        <span class="truncate">${question || strings.noQuestion}</span>
        <span class="truncate muted small">${hold ? holdStrings.reasons[hold] : note}</span>
      </span>
      ${badges(evalCase)}
      <span class="filed row">
        ${categories.map(({ name }) => html`<span class="chip"><span class="truncate">${name}</span></span>`)}
      </span>
      <span class="split muted small" title=${strings.split}
        >${strings.splits[evalCase.split]}</span
      >
    </summary>
    <div class="content stack">
      ${holdView(evalCase, actions.resolve)} ${maskedNotice(evalCase)} ${unableNotice(evalCase)}
      ${note && entry(strings.note, note)}
      ${folded(strings.earlier(earlier.length), earlier.map(messageEntry))}
      ${entry(strings.question, question ?? strings.noQuestion)}
      ${folded(strings.evidence(evidence.length), evidence)} ${cutEntries(evalCase)}
      ${entry(strings.answers[verdict], answer || strings.noAnswer, verdict)}
      ${correctCall && entry(callStrings.correctCall, callText(correctCall), 'pass')}
      ${correction && entry(strings.correction, correction, 'pass')}
      ${checksEntry(evalCase, actions)} ${rubric && rubricEntry(rubric)}
      ${footer(evalCase, actions)}
    </div>
  </details>`
}

export function entry(title: string, text: string | TemplateResult, tone = ''): TemplateResult {
  return html`<dl class="entry ${tone}">
    <dt class="muted">${title}</dt>
    <dd>${text}${typeof text === 'string' ? attachmentsOf(text) : nothing}</dd>
  </dl>`
}

export function folded(title: string, entries: TemplateResult[]) {
  if (entries.length === 0) return nothing
  return html`<details class="folded">
    <summary class="row muted">${icons.chevron}${title}</summary>
    <div class="stack" tabindex="0">${entries}</div>
  </details>`
}

function badges({ critical, stale, weak, unable, placeholders }: CaseView) {
  const badge = (shown: boolean, tone: string, text: string) =>
    shown ? html`<span class="chip ${tone}">${text}</span>` : nothing
  return [
    badge(critical, 'danger', caseStrings.critical),
    badge(stale, 'warning', holdStrings.onHold),
    badge(unable !== null, 'warning', caseStrings.unable),
    badge(weak, 'outline', caseStrings.weak),
    badge(placeholders.length > 0, 'outline', caseStrings.masked),
  ]
}

function cutEntries({ failingStep, afterCut }: Case) {
  if (!failingStep) return nothing
  const later = afterCut ? evidenceOf(afterCut) : []
  const step = caseStrings.step(failingStep.index + 1, callText(failingStep))
  return [
    entry(
      caseStrings.failingStep,
      html`${step}<br /><span class="muted">${caseStrings.cut}</span>`,
      'fail',
    ),
    folded(caseStrings.afterCut(later.length), later),
  ]
}

function rubricEntry(rubric: string) {
  const demands = rubric.split('\n').filter((line) => line.trim())
  return html`<dl class="entry">
    <dt class="muted">${caseStrings.checkTypes.rubric}</dt>
    <dd class="checks">
      <ul class="rubric">
        ${demands.map((demand) => html`<li>${demand}</li>`)}
      </ul>
    </dd>
  </dl>`
}

function unableNotice({ unable, checksFailingGood }: CaseView) {
  if (!unable) return nothing
  return html`<div class="unable notice warning">
    <p>${caseStrings.unableText[unable]}</p>
    ${checksFailingGood.map(checkView)}
  </div>`
}

function maskedNotice({ placeholders }: CaseView) {
  if (placeholders.length === 0) return nothing
  return html`<p class="notice warning">${caseStrings.maskedText(placeholders.join(', '))}</p>`
}

function checksEntry({ checks, proposedChecks, weak }: CaseView, { accept }: CaseActions) {
  if (checks.length + proposedChecks.length === 0 && !weak) return nothing
  return html`<dl class="entry">
    <dt class="muted">${caseStrings.checks}</dt>
    <dd class="checks">
      ${weak ? html`<p class="muted">${caseStrings.weakText}</p>` : nothing}
      ${checks.map(checkView)} ${proposedChecks.map((check) => proposalView(check, accept))}
    </dd>
  </dl>`
}

export function messageEntry(message: ReplayMessage): TemplateResult {
  return entry(strings.roles[message.role], messageText(message))
}

export function evidenceOf({
  toolResults,
  documents,
}: NonNullable<Case['afterCut']>): TemplateResult[] {
  return [
    ...toolResults.map((tool) => entry(strings.roles.tool, toolText(tool))),
    ...documents.map((document) => entry(strings.document, documentText(document))),
  ]
}

function footer({ origin, segments, retired }: Case, actions: CaseActions): TemplateResult {
  const facts = new Set([
    origin.traceId,
    origin.annotator,
    origin.model,
    ...Object.values(segments),
  ])
  const traceAddress = withQuery('/review', { trace: origin.traceId })
  return html`<div class="origin row wrap">
    <span class="spacer muted small truncate">${[...facts].filter(Boolean).join(' · ')}</span>
    ${origin.traceId && html`<a class="button ghost" href=${traceAddress}>${strings.openTrace}</a>`}
    <button ?hidden=${!hasRole('lead')} class="ghost danger" @click=${actions.remove}>
      ${strings.remove}
    </button>
    <button
      ?hidden=${!hasRole('lead')}
      class="ghost"
      @click=${() => actions.change({ retired: !retired })}
    >
      ${retired ? caseStrings.restore : caseStrings.retire}
    </button>
    <button ?hidden=${!hasRole('lead')} @click=${actions.edit}>
      ${icons.edit}${caseStrings.edit}
    </button>
  </div>`
}
