import { css, html, type TemplateResult } from 'lit'

export interface TabLink {
  title: string | TemplateResult
  href: string
  current: boolean
}

/** A page's parts, as links in its header. */
export function tabs(label: string, links: TabLink[]): TemplateResult {
  const link = ({ title, href, current }: TabLink) =>
    html`<a href=${href} aria-current=${current ? 'page' : 'false'}>${title}</a>`
  return html`<nav class="tabs spacer" aria-label=${label}>${links.map(link)}</nav>`
}

export const tabStyles = css`
  .tabs {
    display: flex;
    gap: 2px;
    padding: 3px;
    overflow-x: auto;
  }
  .tabs a {
    padding: 4px 10px;
    border-radius: var(--radius);
    color: var(--text-muted);
    text-decoration: none;
    white-space: nowrap;
  }
  .tabs a:hover,
  .tabs a[aria-current='page'] {
    background: var(--bg-hover);
    color: var(--text);
  }
`
