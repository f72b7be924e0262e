import { css } from 'lit'

export const importStyles = css`
  :host {
    display: contents;
  }
  tb-dialog {
    --dialog-width: 800px;
  }
  .steps {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 12px;
  }
  .file {
    position: relative;
    display: grid;
    gap: 2px;
    padding: 16px;
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-large);
    text-align: center;
    overflow-wrap: anywhere;
  }
  .file:is(:hover, :focus-within) {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
  /* The input covers the area, so the browser handles a dropped file. */
  .file input {
    position: absolute;
    inset: 0;
    width: 100%;
    opacity: 0;
    cursor: pointer;
  }
  .options {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(180px, 1fr));
    gap: 12px;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(140px, 1fr));
    gap: 8px 12px;
  }
  .columns :is(span, select) {
    min-width: 0;
    max-width: 100%;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .unread select {
    border-style: dashed;
    font-style: italic;
  }
  h3 {
    margin: 6px 0 0;
    font-size: inherit;
  }
  table {
    table-layout: fixed;
  }
  td {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .line {
    width: 52px;
  }
  .time {
    width: 24%;
  }
  .thumbs {
    width: 76px;
  }
  ul {
    max-height: 130px;
    margin: 4px 0 0;
    padding: 0;
    overflow: auto;
    list-style: none;
  }
  .counts {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: 12px;
    margin: 0;
  }
  .counts dd {
    margin: 0;
    font-size: 20px;
    font-weight: 600;
    text-align: start;
  }
  progress {
    flex: 1;
    accent-color: var(--accent-solid);
  }
  .actions {
    justify-content: end;
  }
`
