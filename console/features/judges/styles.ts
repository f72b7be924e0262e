import { css } from 'lit'
import { sectionStyles } from '../access/section.js'

export const judgeStyles = [
  sectionStyles,
  css`
    section {
      max-width: 1080px;
    }
    :host(:first-child) section:first-of-type {
      padding-top: 4px;
    }
    tb-dialog {
      --dialog-width: 600px;
    }
    .fields {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
      gap: 12px;
    }
    .figure {
      font-size: 18px;
      font-weight: 600;
      font-variant-numeric: tabular-nums;
      line-height: 1.3;
    }
    ul {
      margin: 0;
      padding: 0;
      list-style: none;
    }
    li {
      padding: 8px 10px;
      border-top: 1px solid var(--border);
      overflow-wrap: anywhere;
    }
    :is(li, td) a {
      text-decoration: none;
    }
    :is(li, td) a:hover {
      text-decoration: underline;
    }
    li:first-child {
      border-top: 0;
    }
    td input {
      vertical-align: middle;
    }
    .examples .hint {
      flex: 0 0 160px;
    }
    .clamped {
      display: -webkit-box;
      overflow: hidden;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
    }
  `,
]
