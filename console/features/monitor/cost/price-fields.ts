import { html } from 'lit'
import type { Price } from '../../../../server/contract/cost.js'
import { textOf } from '../../access/submission.js'
import { priceStrings as strings } from './strings.js'

export const AMOUNTS = ['input', 'cachedInput', 'cacheWrite', 'output'] as const

function amountField(name: (typeof AMOUNTS)[number], price: Partial<Price>) {
  const required = name === 'input' || name === 'output'
  return html`<label class="field"
    >${strings.amounts[name]}
    <input
      name=${name}
      type="number"
      min="0"
      step="any"
      value=${price[name] ?? ''}
      placeholder=${required ? '' : strings.asInput}
      ?required=${required}
      ?autofocus=${name === 'input'}
    />
  </label>`
}

/** A correction keeps its model and date. */
export function priceFields(price: Partial<Price>, isCorrection: boolean) {
  return html`<label class="field"
      >${strings.model}
      <input
        name="model"
        autocomplete="off"
        required
        maxlength="256"
        value=${price.model ?? ''}
        ?readonly=${isCorrection}
        ?autofocus=${!price.model}
      />
    </label>
    <div class="amounts">${AMOUNTS.map((name) => amountField(name, price))}</div>
    <p class="hint">${strings.text}</p>
    <label class="field"
      >${strings.from}
      <input name="from" type="date" value=${price.from ?? ''} ?readonly=${isCorrection} />
      <span class="hint">${isCorrection ? strings.correctHint : strings.fromHint}</span>
    </label>`
}

export function priceOf(fields: FormData): Price {
  const amount = (name: string) => Number(textOf(fields, name))
  const optional = (name: string) => (textOf(fields, name) ? amount(name) : null)
  return {
    model: textOf(fields, 'model').trim().toLowerCase(),
    from: textOf(fields, 'from') || null,
    input: amount('input'),
    cachedInput: optional('cachedInput'),
    cacheWrite: optional('cacheWrite'),
    output: amount('output'),
  }
}
