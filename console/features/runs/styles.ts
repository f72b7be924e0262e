import { css } from 'lit'

export const pageStyles = css`
  h1 a {
    color: inherit;
    text-decoration: none;
    white-space: nowrap;
  }
  h1 a::before {
    content: '← ' / '';
    color: var(--text-muted);
  }
  .page-header select {
    min-width: 0;
    max-width: 340px;
  }
  .state pre {
    margin-top: 8px;
    user-select: all;
  }
  .runs {
    position: relative;
    overflow-x: auto;
  }
  td {
    max-width: 280px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  :is(td, th):is(:first-child, :last-child) {
    width: 0;
    max-width: none;
    padding-inline: 20px 4px;
  }
  td:last-child:last-child {
    padding-inline: 0 14px;
  }
  td input {
    vertical-align: middle;
  }
  td a {
    color: inherit;
    text-decoration: none;
  }
  td a:hover {
    text-decoration: underline;
  }
  td .name {
    color: var(--accent);
    font-weight: 500;
  }
  .picked {
    background: var(--accent-soft);
  }
`

export const factStyles = css`
  .tally {
    font-variant-numeric: tabular-nums;
  }
  .bar {
    display: flex;
    flex: none;
    gap: 1px;
    width: 96px;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
  }
  .bar i {
    min-width: 2px;
    background: var(--border-strong);
  }
  .bar .pass {
    background: var(--success);
  }
  .bar .fail {
    background: var(--danger);
  }
  .bar .error {
    background: var(--warning);
  }
  .pins {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 20px;
    margin: 0;
  }
  .pins dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
  .differs {
    border-radius: 2px;
    background: var(--warning-soft);
    color: var(--warning);
    box-shadow: 0 0 0 4px var(--warning-soft);
  }
`

export const resultStyles = css`
  .verdict {
    padding: 12px 16px;
    border-radius: var(--radius-large);
    font-size: 14px;
    font-weight: 500;
  }
  .verdict.success {
    background: var(--success-soft);
    color: var(--success);
  }
  .cards,
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr));
    gap: 12px;
  }
  .categories {
    max-height: 300px;
    padding: 0 6px;
    overflow: auto;
  }
  .categories :is(td, th) {
    padding-block: 6px;
  }
  .categories tr:last-child td {
    border-bottom: 0;
  }
  .categories .number {
    width: 120px;
  }
  .categories a,
  a.chip {
    text-decoration: none;
  }
  .worse {
    color: var(--danger);
    font-weight: 600;
  }
  .better {
    color: var(--success);
    font-weight: 600;
  }
  .filters {
    min-height: 40px;
    padding: 0 20px;
    border-bottom: 1px solid var(--border);
  }
  .case {
    border-bottom: 1px solid var(--border);
  }
  summary {
    min-height: 42px;
    padding: 6px 20px;
    outline-offset: -2px;
    cursor: pointer;
  }
  summary:hover {
    background: var(--bg-subtle);
  }
  summary > .icon {
    color: var(--text-muted);
  }
  [open] > summary > .icon {
    rotate: 90deg;
  }
  [open] .question {
    font-weight: 500;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .status {
    flex: none;
    justify-content: center;
    min-width: 88px;
  }
  .filed {
    min-width: 0;
    max-width: 25%;
  }
  .sides,
  .origin {
    padding: 0 20px 10px 43px;
  }
  .side {
    display: flex;
    flex-direction: column;
    gap: 8px;
    padding: 10px 12px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg-subtle);
  }
  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .output {
    max-height: 280px;
    overflow: auto;
  }
  ul {
    display: none;
    gap: 6px;
    margin: 0;
    padding: 8px 0 0;
    border-top: 1px solid var(--border);
  }
  ul:has(li) {
    display: grid;
  }
  li {
    display: flex;
    gap: 6px;
    overflow-wrap: anywhere;
  }
  li .icon {
    margin-top: 2px;
  }
  .side .status {
    min-width: 0;
  }
  .call {
    display: flex;
    gap: 6px;
    max-height: 160px;
    overflow: auto;
  }
  .call .icon {
    margin-top: 2px;
    color: var(--text-muted);
  }
  .passed :is(.icon, .kind) {
    color: var(--success);
  }
  .failed :is(.icon, .kind) {
    color: var(--danger);
  }
`
