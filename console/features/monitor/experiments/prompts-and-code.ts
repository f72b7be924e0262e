import { html, type TemplateResult } from 'lit'
import type { Experiment } from '../../../../server/contract/experiments.js'
import '../../access/copyable.js'
import { strings } from './strings.js'

function codeFor({ name, variants }: Experiment): string {
  const prompt = variants.some(({ reference }) => reference)
    ? 'chosen.text ?? (chosen.reference ? await loadPrompt(chosen.reference) : DEFAULT_PROMPT)'
    : 'chosen.text ?? DEFAULT_PROMPT'
  return [
    `const chosen = await tellback.assign('${name}', userId)`,
    `const prompt = ${prompt}`,
    '',
    'tellback.trace({ id, input, output, userId, segments: chosen.segments })',
    '// Or, with OpenTelemetry:',
    "span.setAttributes({ ...chosen.attributes, 'user.id': userId })",
  ].join('\n')
}

export function promptsAndCode(experiment: Experiment, isWaiting: boolean): TemplateResult {
  const prompts = experiment.variants.map(
    ({ name, weight, text, reference }) =>
      html`<div>
        <div class="row">
          <h3>${name}</h3>
          <span class="hint"
            >${strings.kinds[reference ? 'reference' : 'text']} · ${strings.weight} ${weight}</span
          >
        </div>
        <pre tabindex="0">${text ?? reference}</pre>
      </div>`,
  )
  return html`<details open>
      <summary>${strings.prompts}</summary>
      <div class="side-by-side">${prompts}</div>
    </details>
    <details ?open=${isWaiting}>
      <summary>${strings.connect}</summary>
      <tb-copyable .text=${codeFor(experiment)}></tb-copyable>
    </details>`
}
