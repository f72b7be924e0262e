import { html } from 'lit'

function stroked(path: string) {
  return html`<svg
    class="icon"
    viewBox="0 0 16 16"
    fill="none"
    stroke="currentColor"
    stroke-width="1.4"
    stroke-linecap="round"
    stroke-linejoin="round"
    aria-hidden="true"
  >
    <path d=${path}></path>
  </svg>`
}

const RING = 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8Z'

export const icons = {
  alert: stroked(`${RING}M8 5v3.4M8 10.9v.1`),
  check: stroked('m3 8.5 3.2 3.2L13 4.5'),
  chevron: stroked('m6 4 4 4-4 4'),
  clock: stroked(`${RING}M8 4.8V8l2.2 1.4`),
  close: stroked('m4 4 8 8M12 4l-8 8'),
  copy: stroked('M5.5 5.5h8v8h-8ZM10.5 3.5v-1h-8v8h1'),
  database: stroked(
    'M2.5 4c0-2.7 11-2.7 11 0s-11 2.7-11 0v8c0 2.7 11 2.7 11 0V4M2.5 8c0 2.7 11 2.7 11 0',
  ),
  document: stroked('M3.5 2h6l3 3v9h-9ZM6 8h4M6 11h4'),
  download: stroked('M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10'),
  edit: stroked('m2.5 13.5.7-3.2 7.8-7.8L13.5 5l-7.8 7.8ZM9.5 4 12 6.5'),
  flag: stroked('M3.5 14V2.5h9L10.5 6l2 3.5h-9'),
  inbox: stroked('M2 9l1.8-6h8.4L14 9v4H2ZM2 9h3.5l1 1.7h3l1-1.7H14'),
  key: stroked('M5.5 7.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM7.7 8.3 13 3M11 5l2 2'),
  leave: stroked('M6.5 2.5H3v11h3.5M7 8h7M11.3 5.3 14 8l-2.7 2.7'),
  play: stroked('M4.5 2.7v10.6L13 8Z'),
  plus: stroked('M8 3v10M3 8h10'),
  pulse: stroked('M1.5 8.5h3l2-5.5 3 10 2-4.5h3'),
  ranked: stroked('M2.5 4h11M2.5 8H10M2.5 12h4'),
  repeat: stroked('M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7'),
  search: stroked('M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.3 10.3l3.2 3.2'),
  sliders: stroked(
    'M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3ZM5.5 9.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3Z',
  ),
  tag: stroked('M2.2 2.2h5.6l6.2 6.2L8.4 14 2.2 7.8ZM5.3 5.3h.1'),
  thumbDown: stroked(
    'M11 9.5v-7h3v7h-3L8 14c-1.5 0-1.8-1.5-1.3-4H3c-.7 0-1.1-.6-1-1.2l1.2-5.3c.1-.6.6-1 1.2-1H11',
  ),
  thumbUp: stroked(
    'M5 6.5v7H2v-7h3L8 2c1.5 0 1.8 1.5 1.3 4H13c.7 0 1.1.6 1 1.2l-1.2 5.3c-.1.6-.6 1-1.2 1H5',
  ),
  tool: stroked('M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5'),
  trash: stroked('M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9'),
  user: stroked('M8 2.3a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4ZM2.8 13.7c.7-4.7 9.7-4.7 10.4 0'),
}

export const logo = html`<img
  src=${new URL('./logo.svg', import.meta.url).href}
  alt=""
  width="20"
  height="20"
/>`
