import { css } from 'lit'

export const experimentStyles = css`
  :host {
    --dialog-width: 720px;
  }
  .stack {
    gap: 16px;
  }
  .verdict {
    display: grid;
    gap: 4px;
    border-inline-start: 3px solid var(--border-strong);
  }
  .verdict h2 {
    font-size: 16px;
  }
  .verdict.winner {
    border-inline-start-color: var(--success);
  }
  .verdict:is(.split_off, .feedback_only) {
    border-inline-start-color: var(--warning);
    background: var(--warning-soft);
  }
  .results {
    padding: 0;
    overflow-x: auto;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  :is(th, td) {
    padding: 8px 16px;
  }
  thead th {
    font-weight: 400;
    vertical-align: bottom;
  }
  thead strong,
  tbody th {
    color: var(--text);
    font-size: 13px;
  }
  tbody tr:last-child > * {
    border-bottom: 0;
  }
  .rival {
    border-inline-start: 1px solid var(--border);
  }
  .primary-metric {
    background: var(--bg-subtle);
  }
  .difference {
    gap: 12px;
  }
  .difference svg {
    flex: none;
    color: var(--text-muted);
    fill: currentColor;
  }
  .better,
  .better svg {
    color: var(--success);
  }
  .worse,
  .worse svg {
    color: var(--danger);
  }
  .zero {
    stroke: var(--border-strong);
  }
  .range {
    stroke: currentColor;
    stroke-width: 4;
    stroke-linecap: round;
    opacity: 0.35;
  }
  .prompts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));
    gap: 12px;
  }
  .prompts > div {
    display: grid;
    align-content: start;
    gap: 6px;
  }
  .prompts pre {
    max-height: 240px;
    overflow-y: auto;
  }
  summary {
    font-weight: 600;
    cursor: pointer;
  }
  details[open] summary {
    margin-bottom: 10px;
  }
`
