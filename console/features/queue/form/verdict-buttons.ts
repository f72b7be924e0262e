import { html } from 'lit'
import type { Verdict } from '../../../../server/contract/labels.js'
import { icons } from '../../../ui/icons.js'
import { keyHint } from '../key-hint.js'
import { strings } from '../strings.js'

export function verdictButtons(verdict: Verdict | null, choose: Record<Verdict, () => unknown>) {
  return html`<div class="verdicts row">
    <button class="pass" aria-pressed=${verdict === 'pass'} @click=${choose.pass}>
      ${icons.check}${strings.pass}${keyHint('P')}
    </button>
    <button class="fail" aria-pressed=${verdict === 'fail'} @click=${choose.fail}>
      ${icons.close}${strings.fail}${keyHint('F')}
    </button>
  </div>`
}
