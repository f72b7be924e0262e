/// <reference types="vite/client" />
// Loaded only once a text holds maths.
import temml from 'temml'
import styles from 'temml/dist/Temml-Local.css?inline'

export const sheet = new CSSStyleSheet()
sheet.replaceSync(styles)

/** In ems and points: no formula may push the page aside. */
const LARGEST: [number, number] = [20, 200]

/** Throws if the TeX cannot be read. Commands that link or load anything are refused. */
export function drawMaths(tex: string, displayMode: boolean): HTMLElement {
  const holder = document.createElement('span')
  // A model means a percentage. TeX would drop the rest of the line as a comment.
  const whole = tex.replace(/(?<!\\)%/g, '\\%')
  temml.render(whole, holder, { displayMode, throwOnError: true, trust: false, maxSize: LARGEST })
  return holder
}
