import { css } from 'lit'

export const pageStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .tab {
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
  @media (width < 860px) {
    .page-header {
      flex-wrap: wrap;
      gap: 4px 12px;
      padding-block: 6px;
    }
  }
`

export const noteStyles = css`
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .note {
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding-inline-end: 20px;
    border-bottom: 1px solid var(--border);
  }
  .note:hover {
    background: var(--bg-subtle);
  }
  .note:has(:checked) {
    background: var(--accent-soft);
  }
  .note label {
    flex: 1;
    display: flex;
    align-items: baseline;
    gap: 12px;
    padding: 9px 0 9px 20px;
    cursor: pointer;
  }
  .note input {
    translate: 0 2px;
  }
  .note a {
    max-width: min(240px, 35%);
    color: var(--text-muted);
    text-decoration-color: var(--border-strong);
  }

  .note .chip {
    max-width: 160px;
  }
`

export const workbenchStyles = css`
  :host {
    display: grid;
    height: 100%;
    grid-template-rows: minmax(0, 1fr);
    grid-template-columns: minmax(0, 1fr) clamp(300px, 36%, 440px);
    min-height: 0;
  }
  section {
    overflow: auto;
    scroll-padding-block: var(--bar-height);
  }
  section h2 {
    font-size: 13px;
  }
  .categories,
  .categories .page-header {
    background: var(--bg-subtle);
  }
  .categories {
    border-inline-start: 1px solid var(--border);
  }
  .categories ul {
    gap: 8px;
    padding: 12px 20px;
  }
  .back {
    margin-inline: -4px;
    padding-inline-start: 4px;
  }
  .back .icon {
    rotate: 180deg;
  }
  .about {
    padding: 14px 20px;
    border-bottom: 1px solid var(--border);
  }
  .notes {
    display: flex;
    flex-direction: column;
  }
  [type='search'] {
    width: min(240px, 40%);
  }
  .example {
    margin-top: 6px;
    padding-inline-start: 10px;
    border-inline-start: 2px solid var(--border-strong);
  }
  footer {
    position: sticky;
    bottom: 0;
    flex: none;
    min-height: 44px;
    padding: 6px 20px;
    border-top: 1px solid var(--border);
    background: var(--bg);
  }
  footer.row,
  .hints.row {
    gap: 4px 14px;
  }
  summary {
    padding: 4px 20px;
    cursor: pointer;
  }

  .category.target {
    outline: 2px solid var(--accent);
    background: var(--accent-soft);
  }
  .category {
    position: relative;
    padding: 6px 12px 10px;
  }
  .category:hover {
    border-color: var(--border-strong);
  }
  .category:has([aria-current='true']) {
    border-color: var(--accent);
  }
  .category a {
    padding-block: 6px;
    color: inherit;
    font-weight: 600;
    text-decoration: none;
    overflow-wrap: anywhere;
  }
  .category a::after {
    position: absolute;
    inset: 0;
    content: '';
  }
  .category button {
    position: relative;
    min-height: 26px;
    color: var(--accent);
  }
  .definition {
    display: -webkit-box;
    margin-bottom: 6px;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
  }
  .count {
    min-width: 64px;
  }
  progress {
    flex: 1;
    height: 4px;
    overflow: hidden;
    border: 0;
    border-radius: 2px;
    background: var(--bg-hover);
    appearance: none;
  }
  ::-webkit-progress-bar {
    background: none;
  }
  ::-webkit-progress-value {
    background: var(--accent-solid);
  }
  ::-moz-progress-bar {
    background: var(--accent-solid);
  }

  @media (width < 860px) {
    :host {
      grid-template: 3fr 2fr / minmax(0, 1fr);
    }
    .categories {
      border-top: 1px solid var(--border);
      border-inline-start: 0;
    }
  }
`
