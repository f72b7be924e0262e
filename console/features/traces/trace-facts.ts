import { html, nothing, type TemplateResult } from 'lit'
import type { Judgment } from '../../../server/contract/judgments.js'
import type { Label } from '../../../server/contract/labels.js'
import type { Category } from '../../../server/contract/taxonomy.js'
import type { Score, TraceView } from '../../../server/contract/traces.js'
import { formatDuration, formatNumber } from '../../platform/format.js'
import { scoreName } from '../judges/names.js'
import { tracesAddress } from './addresses.js'
import { strings as browseStrings } from './browse-strings.js'
import { correctCallLine } from './call-text.js'
import { detailStrings as strings } from './detail-strings.js'
import { strings as traceStrings } from './strings.js'
import { verdictChip } from './trace-chips.js'

export type Fact = [name: string, value: unknown]

const link = (href: string, text: string) => html`<a href=${href}>${text}</a>`
const count = (value?: number | null) => (typeof value === 'number' ? formatNumber(value) : null)

export const asText = (value: unknown) =>
  typeof value === 'string' ? value : JSON.stringify(value)

/** What is not known is left out. */
export function factList(facts: Fact[]): TemplateResult {
  const known = facts.filter(([, value]) => value)
  return html`<dl>
    ${known.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`
}

export function detailsView(trace: TraceView): TemplateResult {
  const { details, tokens, model, conversationId: conversation, latencyMs } = trace
  const { facts } = strings
  const marked = (amount: string | null) =>
    amount && tokens.estimated ? traceStrings.estimated(amount) : amount
  return html`${details.overLimit ? html`<p class="notice">${strings.overLimit}</p>` : ''}
  ${details.error && html`<p class="notice danger mono">${details.error}</p>`}
  ${factList([
    [browseStrings.model, model && link(tracesAddress({ model }), model)],
    [facts.requestedModel, details.requestedModel !== model && details.requestedModel],
    [facts.provider, details.provider],
    [facts.promptVersion, details.promptVersion],
    ...Object.entries(details.parameters ?? {}).map(([name, value]): Fact => [name, asText(value)]),
    [facts.input, marked(count(tokens.input))],
    [facts.cacheRead, count(tokens.cacheRead)],
    [facts.cacheWrite, count(tokens.cacheWrite)],
    [facts.output, marked(count(tokens.output))],
    [facts.reasoning, count(tokens.reasoning)],
    [facts.contextLength, count(details.contextLength)],
    [facts.compacted, details.compacted && strings.yes],
    [facts.fallback, details.fallback && strings.yes],
    [facts.finishReason, trace.finishReason],
    [facts.latency, latencyMs !== null && formatDuration(latencyMs)],
    [
      browseStrings.conversation,
      conversation && link(tracesAddress({ conversation }), conversation),
    ],
    [browseStrings.environment, trace.environment],
    ...Object.entries(trace.segments)
      .filter(([name]) => name !== 'environment')
      .map(([name, value]): Fact => [
        name,
        link(tracesAddress({ segments: { [name]: value } }), value),
      ]),
  ])}`
}

export function scoresView(scores: Score[]): TemplateResult {
  const views = scores.map(
    ({ name, value, label, comment, judge }) =>
      html`<div>
        ${factList([[scoreName(name), [count(value), label].filter(Boolean).join(' · ')]])}
        <p dir="auto">${comment}</p>
        <p class="hint">${judge}</p>
      </div>`,
  )
  return html`${views}
    <p class="hint">${strings.notLabels}</p>`
}

type Opinion = Pick<Judgment, 'note' | 'annotator' | 'categoryIds' | 'correctCall'> &
  Pick<Label, 'verdict'>

function opinionView(opinion: Opinion, categories: Category[]) {
  const { verdict, note, annotator, categoryIds, correctCall } = opinion
  const filed = categories.filter(({ id }) => categoryIds.includes(id))
  return html`<div class="row wrap">
      ${verdictChip(verdict)} ${filed.map(({ name }) => html`<span class="chip">${name}</span>`)}
      <span class="muted small truncate">${annotator}</span>
    </div>
    ${note ? html`<p dir="auto">${note}</p>` : nothing}
    ${correctCall && html`<p>${correctCallLine(correctCall)}</p>`}`
}

export function labelView(label: Label, categories: Category[]): TemplateResult {
  return opinionView({ ...label, categoryIds: label.chosenCategoryIds }, categories)
}

export function judgmentView(judgment: Judgment, categories: Category[]): TemplateResult {
  const { state, verdict, settledBy } = judgment
  if (!verdict) {
    return html`<p class="muted">${state === 'waiting' ? strings.waiting : strings.disputed}</p>`
  }
  return html`${opinionView({ ...judgment, verdict }, categories)}
  ${settledBy ? html`<p class="muted small">${strings.settledBy(settledBy)}</p>` : nothing}`
}

export function replayView({ lacks, text }: TraceView): TemplateResult {
  if (text !== 'kept') return html`<p class="muted">${browseStrings.absent[text]}</p>`
  if (lacks.length === 0) return html`<p class="muted">${strings.replayable}</p>`
  return html`<p class="row wrap">
    <span class="muted">${strings.lacking}</span>
    ${lacks.map((gap) => html`<span class="chip">${strings.lacks[gap]}</span>`)}
  </p>`
}
