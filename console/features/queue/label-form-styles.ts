import { css, unsafeCSS } from 'lit'
import { ALT } from '../../platform/shortcuts.js'

export const labelFormStyles = css`
  tb-dialog {
    --dialog-width: 760px;
  }
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
    background: var(--bg-subtle);
  }
  .fields {
    flex: 1;
    gap: 16px;
    padding: 16px;
    overflow: auto;
  }
  /* Room for the diff, so that it appears in view. */
  .correction:focus-within:not(:has(.diff)) {
    padding-bottom: 64px;
  }
  .fields > * {
    flex: none;
  }
  .verdicts button {
    min-height: 34px;
  }
  .pass,
  .fail {
    flex: 1;
  }
  .pass .icon {
    color: var(--success);
  }
  .fail .icon {
    color: var(--danger);
  }
  .pass[aria-pressed='true'] {
    border-color: var(--success);
    background: var(--success-soft);
    color: var(--success);
  }
  .fail[aria-pressed='true'] {
    border-color: var(--danger);
    background: var(--danger-soft);
    color: var(--danger);
  }
  #correction {
    field-sizing: content;
    min-height: 84px;
    max-height: 32vh;
    font-size: 14px;
  }
  .call textarea {
    field-sizing: content;
    min-height: 60px;
    max-height: 32vh;
  }
  .call .fault {
    color: var(--danger);
  }
  .diff {
    display: block;
    padding: 2px 0 2px 9px;
    border-inline-start: 2px solid var(--border-strong);
    color: var(--text-muted);
    font-weight: 400;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  ins {
    background: var(--success-soft);
    color: var(--success);
    text-underline-offset: 3px;
  }
  del {
    background: var(--danger-soft);
    color: var(--danger);
  }
  .marks {
    margin: -6px 0 0;
    padding: 0;
    list-style: none;
  }
  .marks mark {
    background: var(--danger-soft);
    text-decoration: underline 2px var(--danger);
    text-underline-offset: 3px;
  }
  .marks li > .icon {
    color: var(--danger);
  }
  .marks .minor {
    margin-inline-end: -5px;
  }
  .correct {
    gap: 8px;
    margin: -8px -6px 0;
    padding: 0 6px;
    border: 0;
    font-weight: 400;
    text-align: start;
  }
  /* While typing, the hints show the form of each key that works there. */
  section:has(textarea:focus, tb-note-box:focus-within) {
    --modifier: '${unsafeCSS(ALT)} ';
  }
  .correct kbd::before {
    content: var(--modifier);
  }
  .minor {
    min-height: 24px;
    padding: 0 6px;
    font-size: 12px;
    font-weight: 400;
  }
  .saving {
    gap: 8px;
    padding: 12px 16px 8px;
    border-top: 1px solid var(--border);
  }
  .saving .primary {
    min-height: 34px;
  }
  .exits {
    justify-content: space-between;
    gap: 0;
    margin-inline: -7px;
  }
  .exits:not(:has(button)) {
    display: none;
  }
`
