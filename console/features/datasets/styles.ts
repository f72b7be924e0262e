import { css } from 'lit'

export const pageStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .panes {
    display: grid;
    flex: 1;
    grid-template-columns: 220px minmax(0, 1fr);
    min-height: 0;
  }
  .panes > nav,
  section {
    overflow: auto;
    scroll-padding-top: var(--bar-height);
  }
  .panes > nav {
    padding: 9px 10px;
    border-inline-end: 1px solid var(--border);
  }
  .panes > nav a {
    min-height: 30px;
    padding: 0 10px;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
  }
  .panes > nav a:hover {
    background: var(--bg-hover);
  }
  .panes > nav a[aria-current='true'] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 500;
  }
  .parts {
    display: flex;
    padding: 4px 10px;
    border-bottom: 1px solid var(--border);
  }

  @media (width < 860px) {
    .panes {
      grid-template: auto 1fr / minmax(0, 1fr);
    }
    .panes > nav {
      max-height: 140px;
      border-inline-end: 0;
      border-bottom: 1px solid var(--border);
    }
  }
`

export const caseStyles = css`
  summary {
    outline-offset: -2px;
    cursor: pointer;
  }
  summary > .icon {
    color: var(--text-muted);
  }
  [open] > summary > .icon {
    rotate: 90deg;
  }
  .case {
    border-bottom: 1px solid var(--border);
  }
  .alone {
    padding: 10px 20px;
    border-bottom: 1px solid var(--border);
  }
  .case > summary {
    min-height: 52px;
    padding: 6px 20px;
  }
  .case > summary:hover,
  .case[open] > summary {
    background: var(--bg-subtle);
  }
  .verdict {
    justify-content: center;
    min-width: 44px;
  }
  .gist {
    display: grid;
    min-width: 0;
  }
  /* An open case says this in full, just below. */
  .case[open] .gist > .muted {
    display: none;
  }
  .split {
    flex: none;
    width: 32px;
    text-align: end;
  }
  .outline {
    background: none;
    box-shadow: inset 0 0 0 1px var(--border-strong);
  }
  .editing {
    --dialog-width: 760px;
  }
  .hold {
    padding: 12px 14px;
    border: 1px solid var(--border);
    border-inline-start: 3px solid var(--warning);
    border-radius: var(--radius);
  }
  .unable {
    display: grid;
    gap: 6px;
  }
  .unable .check {
    background: var(--bg-raised);
    color: var(--text);
  }
  .rubric {
    display: grid;
    gap: 2px;
    margin: 0;
    padding-inline-start: 16px;
    list-style: disc;
  }
  .tools {
    margin-inline-start: auto;
    gap: 0;
  }
  .filed {
    max-width: 35%;
  }
  .filed .chip {
    min-width: 0;
  }
  .content {
    padding: 14px 20px 10px 43px;
  }
  .entry {
    display: grid;
    grid-template-columns: 92px minmax(0, 760px);
    align-items: baseline;
    margin: 0;
  }
  dd {
    margin: 0;
    padding-inline: 10px;
    border-inline-start: 2px solid transparent;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  dd.checks {
    display: grid;
    gap: 6px;
    white-space: normal;
  }
  .fail dd {
    border-color: var(--danger);
  }
  .pass dd {
    border-color: var(--success);
  }
  .folded > summary {
    width: fit-content;
    margin-inline-start: 100px;
    gap: 4px;
  }
  .folded > .stack {
    max-height: 360px;
    margin-top: 8px;
    padding: 10px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--bg-subtle);
  }
`

export const checkStyles = css`
  .check {
    display: grid;
    grid-template-columns: 100px minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 8px;
    padding: 6px 4px 6px 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .check.proposed {
    border: 1px dashed var(--border-strong);
  }
  .check .value {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .check button {
    align-self: start;
    min-height: 24px;
    margin-block: -2px;
  }
`

/** For forms, and for the tabs that are not lists of cases. */
export const panelStyles = css`
  .page-body {
    max-width: 960px;
  }
  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
    gap: 12px;
  }
  .actions {
    justify-content: end;
  }
  .line {
    min-height: 40px;
    border-top: 1px solid var(--border);
  }
  .group {
    padding-block: 0 2px;
  }
  .group > header {
    min-height: 42px;
  }
  .gist {
    display: grid;
    padding-block: 6px;
  }
`
