import type { ReactiveControllerHost } from 'lit'
import { subscribe } from './subscribe.js'

/** Repeats `refresh` while the element is on the page and the page is in view. */
export function pollWhileShown(
  host: ReactiveControllerHost,
  ms: number,
  refresh: () => unknown,
): void {
  subscribe(host, () => {
    const timer = setInterval(() => {
      if (!document.hidden) refresh()
    }, ms)
    return () => clearInterval(timer)
  })
}
