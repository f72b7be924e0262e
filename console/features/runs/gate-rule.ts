import { css, html, nothing } from 'lit'
import { defineStrings } from '../../platform/i18n.js'
import { setFilters } from '../../platform/router.js'
import { select } from '../../ui/select.js'

const DEFAULT_MARGIN = '0.05'

export const ruleStrings = defineStrings({
  en: {
    mode: 'Gate mode',
    margin: 'Margin',
    modes: { margin: 'Within a margin', strict: 'Strict' },
    hints: {
      margin: 'The share of cases by which the candidate may be worse: 0.05 is 5 points.',
      strict: 'Any regression fails. It suits a small regression suite.',
    },
    useStrict: 'Use strict mode',
  },
  zh: {
    mode: '门禁模式',
    margin: '容差',
    modes: { margin: '允许容差', strict: '严格' },
    hints: {
      margin: '候选可以变差的用例比例：0.05 即 5 个百分点。',
      strict: '任何退步都不通过，适合小型回归用例集。',
    },
    useStrict: '使用严格模式',
  },
})

export const ruleStyles = css`
  .rule {
    padding: 16px 20px 0;
  }
  .rule input {
    width: 84px;
  }
  .verdict :is(button, .icon) {
    flex: none;
  }
  .verdict code {
    display: block;
    margin-top: 6px;
    overflow-wrap: anywhere;
    user-select: all;
  }
  @media (max-width: 600px) {
    .verdict:has(button) {
      flex-wrap: wrap;
    }
    .verdict:has(button) p {
      flex-basis: 80%;
    }
  }
`

function setMargin({ target }: { target: HTMLInputElement }) {
  if (target.reportValidity()) setFilters({ margin: target.value })
}

/** The gate's `--mode` and `--margin`, kept in the address. */
export function gateRule({ margin, mode }: { margin: string; mode: string }) {
  const isStrict = mode === 'strict'
  const marginField = html`<label class="row">
    <span class="muted">${ruleStrings.margin}</span>
    <input
      type="number"
      min="0.001"
      max="0.999"
      step="any"
      .value=${margin || DEFAULT_MARGIN}
      @change=${setMargin}
    />
  </label>`
  return html`<div class="rule row wrap">
    ${select({
      label: ruleStrings.mode,
      options: Object.entries(ruleStrings.modes),
      value: isStrict ? 'strict' : 'margin',
      onChange: (chosen) => setFilters({ mode: chosen }),
    })}
    ${isStrict ? nothing : marginField}
    <span class="muted small">${ruleStrings.hints[isStrict ? 'strict' : 'margin']}</span>
  </div>`
}
