import { css } from 'lit'

/** What the Monitor's views share. */
export const monitorStyles = css`
  [aria-busy='true'] {
    opacity: 0.55;
    transition: opacity 0.15s 0.2s;
  }
  button.link {
    min-height: 0;
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font-weight: inherit;
  }
  button.link:hover {
    text-decoration: underline;
  }
  .figure {
    font-size: 18px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
    line-height: 1.3;
  }
`
