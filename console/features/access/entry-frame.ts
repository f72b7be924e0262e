import { css, html, type TemplateResult } from 'lit'
import { language, LANGUAGES, switchLanguage } from '../../platform/i18n.js'
import { logo } from '../../ui/icons.js'
import { savingSelect } from '../../ui/select.js'
import { sharedStyles } from '../../ui/styles.js'

/** The page around the forms that come before the console. */
export function entryFrame(content: unknown): TemplateResult {
  const options = Object.entries(LANGUAGES)
  return html`<div class="column">
    <div class="brand row">
      ${logo}<span class="spacer">Tellback</span>
      ${savingSelect({ label: 'Language / 语言', options, value: language, onChange: switchLanguage })}
    </div>
    <div class="card">${content}</div>
  </div>`
}

export const entryStyles = [
  sharedStyles,
  css`
    :host {
      min-height: 100dvh;
      padding: 14vh 16px 32px;
      box-sizing: border-box;
      background: var(--bg-subtle);
    }
    .column {
      max-width: 380px;
      margin: auto;
    }
    .brand {
      margin: 0 4px 12px;
      font-size: 15px;
      font-weight: 600;
    }
    .brand select {
      border-color: transparent;
      background: var(--bg-subtle);
      color: var(--text-muted);
      font-size: 12px;
      font-weight: 400;
    }
    .card {
      padding: 24px;
    }
    form.stack {
      gap: 14px;
    }
    h1 {
      font-size: 18px;
      overflow-wrap: anywhere;
    }
    input,
    form button {
      min-height: 34px;
      white-space: normal;
    }
    input:read-only {
      background: var(--bg-subtle);
      color: var(--text-muted);
    }
    .state {
      padding: 8px 0;
    }
  `,
]
