import { Task } from '@lit/task'
import type { ReactiveControllerHost } from 'lit'
import { onNavigate } from '../platform/router.js'
import { subscribe } from '../platform/subscribe.js'
import { errorState, loadingState } from './states.js'

/** Follows the tab that the address names, and shows it once its code has come. */
export function lazyTab<Tab extends { load(): Promise<unknown> }>(
  host: ReactiveControllerHost,
  currentTab: () => Tab,
) {
  const loading = new Task(host, {
    args: () => [currentTab()] as const,
    task: ([tab]) => tab.load().then(() => tab),
  })
  subscribe(host, () => onNavigate(() => host.requestUpdate()))
  return {
    render: (view: (tab: Tab) => unknown) =>
      loading.render({
        pending: loadingState,
        complete: view,
        // A browser remembers a failed import until the page is loaded again.
        error: (error) => errorState(error, () => location.reload()),
      }),
  }
}
