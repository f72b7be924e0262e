import { css } from 'lit'

/** Buttons (`primary`, `ghost`, `danger`, `icon-only`), fields, chips and key hints. */
export const controls = css`
  button,
  .button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: 30px;
    padding: 0 10px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--bg-raised);
    color: var(--text);
    font: inherit;
    font-weight: 500;
    text-decoration: none;
    white-space: nowrap;
    cursor: pointer;
  }
  button:hover,
  .button:hover {
    background: var(--bg-hover);
  }
  button:disabled {
    opacity: 0.55;
    cursor: default;
  }
  :is(button, .button).primary {
    border-color: transparent;
    background: var(--accent-solid);
    color: var(--on-accent);
  }
  :is(button, .button).primary:hover {
    filter: brightness(0.93);
  }
  :is(button, .button).ghost {
    border-color: transparent;
    background: none;
    color: var(--text-muted);
  }
  :is(button, .button).ghost:hover {
    background: var(--bg-hover);
    color: var(--text);
  }
  :is(button, .button).danger {
    color: var(--danger);
  }
  :is(button, .button).icon-only {
    width: 30px;
    padding: 0;
  }

  input,
  select,
  textarea {
    min-width: 0;
    min-height: 30px;
    padding: 4px 9px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--bg-raised);
    color: var(--text);
    font: inherit;
  }
  select {
    padding-inline: 5px;
  }
  .saving-select {
    display: inline-grid;
    gap: 2px;
    min-width: 0;
  }
  textarea {
    display: block;
    width: 100%;
    padding-block: 7px;
    resize: vertical;
  }
  :is(input, select, textarea):focus-visible {
    outline-offset: -1px;
  }
  input:is([type='checkbox'], [type='radio']) {
    flex: none;
    width: 14px;
    height: 14px;
    min-height: 0;
    margin: 0;
    outline-offset: 1px;
    accent-color: var(--accent-solid);
  }
  ::placeholder {
    color: var(--text-muted);
    opacity: 1;
  }
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0;
  }
  .field {
    display: flex;
    flex-direction: column;
    gap: 5px;
    font-weight: 500;
  }
  .field :is(input, select, textarea),
  .hint {
    font-weight: 400;
  }
  .hint {
    color: var(--text-muted);
    font-size: 12px;
  }

  .chip {
    display: inline-flex;
    align-items: center;
    gap: 5px;
    max-width: 100%;
    padding: 1px 8px;
    border-radius: 11px;
    background: var(--bg-hover);
    color: var(--text-muted);
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
  }
  .chip .icon {
    width: 13px;
    height: 13px;
  }
  .chip.accent {
    background: var(--accent-soft);
    color: var(--accent);
  }
  .chip.success {
    background: var(--success-soft);
    color: var(--success);
  }
  .chip.danger {
    background: var(--danger-soft);
    color: var(--danger);
  }
  .chip.warning {
    background: var(--warning-soft);
    color: var(--warning);
  }

  kbd {
    display: inline-block;
    flex: none;
    min-width: 18px;
    padding: 0 4px;
    border: 1px solid var(--border-strong);
    border-radius: 4px;
    color: var(--text-muted);
    font: 500 11px / 16px var(--font);
    text-align: center;
    white-space: nowrap;
  }
  .primary kbd {
    border-color: #ffffff59;
    color: inherit;
  }
`
