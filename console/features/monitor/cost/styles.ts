import { css } from 'lit'

export const tableStyles = css`
  .heading {
    margin-bottom: 8px;
  }
  .table {
    position: relative;
    overflow-x: auto;
  }
  :is(th, td):first-child {
    padding-left: 0;
  }
  :is(th, td):last-child {
    padding-right: 0;
  }
  tbody tr:last-child td {
    border-bottom: 0;
  }
  th,
  .number {
    white-space: nowrap;
  }
  .name {
    min-width: 130px;
    overflow-wrap: anywhere;
  }
`

export const costStyles = css`
  .figures {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 12px;
    margin: 0;
  }
  @media (width < 760px) {
    .figures {
      grid-template-columns: 1fr 1fr;
    }
  }
  dd {
    margin: 0;
  }
  .figure {
    font-size: 22px;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
  }
  .figure .small {
    font-weight: 400;
  }
  .charts {
    --chart-height: 210px;
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, max(380px, 40%)), 1fr));
    gap: 12px;
  }
  .charts > * {
    min-width: 0;
  }
  .notice button {
    margin-left: auto;
  }
  .bar {
    width: 22%;
    max-width: 0;
  }
  .bar svg {
    display: block;
    width: 100%;
    height: 8px;
    fill: var(--accent-solid);
  }
  .choices button::first-letter,
  th::first-letter {
    text-transform: uppercase;
  }
  .choices button {
    display: block;
  }
`
