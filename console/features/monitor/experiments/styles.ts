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
    padding: 8px 8px 8px 16px;
  }
  tbody {
    border-top: 1px solid var(--border);
  }
  tbody :is(th, td) {
    padding-block: 3px;
    border: 0;
    vertical-align: baseline;
  }
  tbody tr:first-child > * {
    padding-top: 8px;
  }
  tbody tr:last-child > * {
    padding-bottom: 8px;
  }
  tbody th {
    color: var(--text);
    font-size: 13px;
  }
  .primary-metric {
    background: var(--bg-subtle);
  }
  tbody .bar {
    padding-block: 0;
    vertical-align: top;
  }
  .bar svg {
    display: block;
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
  .side-by-side > .card {
    padding: 10px 16px;
    gap: 0;
  }
  .side-by-side {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(240px, 100%), 1fr));
    gap: 12px;
  }
  .side-by-side > div {
    display: grid;
    align-content: start;
    gap: 6px;
  }
  pre {
    max-height: 240px;
    overflow-y: auto;
  }
  @media (width < 1280px) {
    .bar {
      display: none;
    }
    td.hint {
      white-space: normal;
    }
  }
  summary {
    font-weight: 600;
    cursor: pointer;
  }
  details[open] summary {
    margin-bottom: 10px;
  }
`
