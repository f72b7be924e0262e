import { css } from 'lit'

export const shellStyles = css`
  .frame {
    display: grid;
    grid-template: minmax(0, 1fr) / 196px minmax(0, 1fr);
    height: 100dvh;
  }
  main {
    position: relative;
    overflow: auto;
  }
  .sidebar {
    display: flex;
    flex-direction: column;
    gap: 4px;
    padding: 0 10px 10px;
    border-inline-end: 1px solid var(--border);
    background: var(--bg-subtle);
  }
  .project {
    height: var(--bar-height);
    padding-inline-start: 6px;
    font-weight: 600;
  }
  .project .saving-select > span {
    position: absolute;
    top: 100%;
    padding: 0 6px;
    background: var(--bg-subtle);
    font-weight: 400;
  }
  .project .saving-select {
    position: relative;
    flex: 1;
  }
  .project select {
    padding: 0;
    border-color: transparent;
    background: var(--bg-subtle);
    text-overflow: ellipsis;
  }
  nav {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 2px;
  }
  nav a {
    height: 30px;
    padding: 0 9px;
    border-radius: var(--radius);
    color: var(--text-muted);
    font-weight: 500;
    text-decoration: none;
    white-space: nowrap;
  }
  nav a:hover,
  nav a[aria-current='page'] {
    background: var(--bg-hover);
    color: var(--text);
  }

  @media (width < 1000px) {
    .frame {
      grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    }
    .sidebar {
      flex-direction: row;
      align-items: center;
      gap: 16px;
      padding: 0 12px;
      border-inline-end: 0;
      border-bottom: 1px solid var(--border);
      overflow-x: auto;
    }
    .project {
      max-width: 200px;
      height: 44px;
    }
    nav {
      flex-direction: row;
    }
  }
`
