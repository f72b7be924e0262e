import { Task, TaskStatus } from '@lit/task'
import { html, type LitElement } from 'lit'
import type { MonitoredSegments } from '../../../server/contract/monitor.js'
import { api, withQuery, type Query } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import { subscribe } from '../../platform/subscribe.js'
import { throttle } from '../../platform/throttle.js'
import { errorState, loadingState } from '../../ui/states.js'
import type { MonitorScope } from './scope.js'

const REFRESH_MS = 30_000

/**
 * Reads `/api/v1/monitor/ROUTE`, and again when the query or the rollups change. The last reply
 * stays on screen meanwhile, so a view is given the query that its reply answers.
 */
export function monitorData<Reply, Asked extends Query = Query>(
  host: LitElement,
  route: string,
  queryOf: () => Asked,
) {
  const addressOf = (query: Query) => withQuery(`/api/v1/monitor/${route}`, query)
  let latest: { reply: Reply; query: Asked } | undefined
  const task = new Task(host, {
    args: () => [addressOf(queryOf())],
    task: async ([address], { signal }) => {
      const query = queryOf()
      return { reply: await api.get<Reply>(address, {}, { signal }), query }
    },
    onComplete: (answered) => (latest = answered),
  })
  const reload = () => task.run()
  const refresh = throttle(REFRESH_MS, reload)
  subscribe(host, () => onChanged('monitor', refresh))

  function render(view: (reply: Reply, query: Asked) => unknown) {
    if (task.status === TaskStatus.ERROR) return errorState(task.error, reload)
    if (!latest) return loadingState()
    const outdated = addressOf(latest.query) !== addressOf(queryOf())
    return html`<div class="stack" aria-busy=${outdated}>${view(latest.reply, latest.query)}</div>`
  }

  return { render, reply: () => latest?.reply }
}

/** What the element's scope can be split and filtered by. */
export function offeredSegments(host: LitElement & { scope: MonitorScope }) {
  return monitorData<MonitoredSegments>(host, 'segments', () => ({
    environment: host.scope.environment,
  }))
}
