import { Task, TaskStatus } from '@lit/task'
import type { LitElement } from 'lit'
import type {
  Judge,
  JudgeDetail,
  JudgeList,
  JudgeSettings,
} from '../../../server/contract/judges.js'
import type { CategoryList } from '../../../server/contract/taxonomy.js'
import { api, withQuery } from '../../platform/api.js'
import { onChanged } from '../../platform/realtime.js'
import { getFilter } from '../../platform/router.js'
import { subscribe } from '../../platform/subscribe.js'
import { throttle } from '../../platform/throttle.js'
import { errorState, loadingState } from '../../ui/states.js'
import { BUILT_IN_NAMES } from './names.js'

export const JUDGES = '/api/v1/judges'
export const JUDGE_SETTINGS = '/api/v1/settings/judges'
const REFRESH_MS = 1000

export interface Judging extends JudgeList, CategoryList {
  settings: JudgeSettings
  /** The judge that the address names. */
  opened?: JudgeDetail
}

export const judgePath = (id: string) => `${JUDGES}/${encodeURIComponent(id)}`
export const judgeAddress = (judge?: string) => withQuery('/monitor/judges', { judge })
export const traceAddress = (trace: string) => withQuery('/traces', { trace })

export function judgeName({ kind, name }: Judge): string {
  return BUILT_IN_NAMES.get(kind) ?? name
}

async function readJudging(id?: string): Promise<Judging> {
  const [list, settings, { categories }] = await Promise.all([
    api.get<JudgeList>(JUDGES),
    api.get<JudgeSettings>(JUDGE_SETTINGS),
    api.get<CategoryList>('/api/v1/categories'),
  ])
  // An address that names a removed judge shows the list.
  const known = list.judges.find((judge) => judge.id === id)
  const opened = known && (await api.get<JudgeDetail>(judgePath(known.id)))
  return { ...list, settings, categories, opened }
}

/** The last reply stays on screen during a refresh, even a failed one, so that no typing is lost. */
export function judgingData(host: LitElement) {
  let latest: { id?: string; judging: Judging } | undefined
  const task = new Task(host, {
    args: () => [getFilter('judge')],
    task: async ([id]) => ({ id, judging: await readJudging(id) }),
    onComplete: (read) => (latest = read),
  })
  const reload = () => task.run()
  const refresh = throttle(REFRESH_MS, reload)
  subscribe(host, () => onChanged('runs', refresh))

  function render(view: (judging: Judging) => unknown) {
    if (latest && latest.id === getFilter('judge')) return view(latest.judging)
    return task.status === TaskStatus.ERROR ? errorState(task.error, reload) : loadingState()
  }

  return { render, reload }
}
