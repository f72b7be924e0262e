import { html, nothing, type TemplateResult } from 'lit'

import type { Step } from '../../../server/contract/traces.js'
import { formatDuration } from '../../platform/format.js'
import { withAttachmentNames } from './attachment.js'
import { fold } from './fold.js'
import { dataText, modelText } from './message-view.js'
import type { StepFlags } from './step-flags.js'
import { strings } from './strings.js'

const PREVIEW_LENGTH = 300

type RetrievedDocument = NonNullable<Step['documents']>[number]

export function preview(text: string | undefined): TemplateResult {
  return html`<span class="preview truncate"
    >${text && withAttachmentNames(text.slice(0, PREVIEW_LENGTH))}</span
  >`
}

/** Arguments read faster on one line without their quotes and outer braces. */
function gist(data: string | undefined): string | undefined {
  if (!data?.startsWith('{')) return data
  return data
    .slice(1, PREVIEW_LENGTH)
    .replace(/\}\s*$/, '')
    .replaceAll(/"([:,]?) ?/g, (_quote, mark) => mark && `${mark} `)
}

export function stepName({ name, kind }: Step): string {
  return name || strings.kinds[kind]
}

function part(title: string, text: string | undefined) {
  if (!text) return nothing
  return html`<div>
    <p class="hint">${title}</p>
    ${dataText(text)}
  </div>`
}

/** Folded, because the user did not see it. */
export function reasoningView(reasoning: string | undefined) {
  if (!reasoning) return nothing
  return fold([strings.reasoning, preview(reasoning)], () => modelText(reasoning), 'reasoning')
}

function documentPart({ id, score, title, url, content }: RetrievedDocument, index: number) {
  const name = title ?? id ?? url ?? `#${index + 1}`
  const isLink = url !== undefined && /^https?:\/\//i.test(url)
  const facts = [title && id, !isLink && url, score !== undefined && strings.score(score)]
  const others = facts.filter((fact) => fact && fact !== name && !(isLink && fact === url))
  return html`<div>
    <p class="hint">
      ${isLink ? html`<a href=${url} title=${url} target="_blank" rel="noreferrer">${name}</a>` : name}
      ${others.map((fact) => ` · ${fact}`)}
    </p>
    ${content ? dataText(content) : nothing}
  </div>`
}

function stepDetails({ input, output, error, documents }: Step) {
  return [
    part(strings.input, input),
    part(strings.output, output),
    part(strings.failed, error),
    documents?.map(documentPart),
  ]
}

/** `control` goes at the end of the step's line. */
export function stepView(
  step: Step,
  { failed, handedOff }: StepFlags = {},
  control: unknown = nothing,
): TemplateResult {
  const spokeOnTheWay = step.kind === 'model' && !step.name && !step.input && !failed
  if (spokeOnTheWay && step.output) {
    return html`<div class="step spoken">
      <div>
        <p class="hint">${step.agent ? strings.agent(step.agent) : strings.roles.assistant}</p>
        ${modelText(step.output)}
      </div>
      ${control}
    </div>`
  }

  const summary = html`
    <span class="mono step-name truncate">${stepName(step)}</span>
    ${step.agent ? html`<span class="chip">${strings.agent(step.agent)}</span>` : nothing}
    ${failed ? html`<span class="chip danger">${strings.failed}</span>` : nothing}
    ${handedOff ? html`<span class="chip warning">${strings.handedOff}</span>` : nothing}
    ${step.documents && html`<span class="chip">${strings.documents(step.documents.length)}</span>`}
    ${preview(gist(step.input))}
    ${step.durationMs === undefined ? nothing : html`<span class="small">${formatDuration(step.durationMs)}</span>`}
  `
  const error = failed && (step.error || step.output)?.slice(0, PREVIEW_LENGTH)
  return html`<div class="step">
    ${fold(summary, () => stepDetails(step))}${control}
    ${error ? html`<p class="step-error notice danger mono">${error}</p>` : nothing}
  </div>`
}
