import { html, type TemplateResult } from 'lit'
import { icons } from '../ui/icons.js'
import { defineStrings } from './i18n.js'
import { hasRole, type Role } from './session.js'

const titles = defineStrings({
  en: {
    review: 'Review',
    queue: 'Queue',
    traces: 'Traces',
    monitor: 'Monitor',
    taxonomy: 'Taxonomy',
    datasets: 'Datasets',
    runs: 'Runs',
    settings: 'Settings',
  },
  zh: {
    review: '审核',
    queue: '队列',
    traces: '追踪',
    monitor: '监控',
    taxonomy: '分类体系',
    datasets: '数据集',
    runs: '运行',
    settings: '设置',
  },
})

export interface LazyView {
  load: () => Promise<unknown>
  view: TemplateResult
}

export interface Page extends LazyView {
  path: string
  title: string
  icon: TemplateResult
  /** The least role that may open it. */
  role: Role
  /** Viewers may open it too. */
  viewers?: boolean
}

/** In the order of the navigation. The first is the home page. */
export const PAGES: Page[] = [
  {
    path: '/review',
    title: titles.review,
    icon: icons.inbox,
    role: 'annotator',
    load: () => import('../features/queue/review-page.js'),
    view: html`<tb-review></tb-review>`,
  },
  {
    path: '/queue',
    title: titles.queue,
    icon: icons.ranked,
    role: 'lead',
    viewers: true,
    load: () => import('../features/queue/lead/queue-page.js'),
    view: html`<tb-queue></tb-queue>`,
  },
  {
    path: '/traces',
    title: titles.traces,
    icon: icons.search,
    role: 'viewer',
    load: () => import('../features/traces/traces-page.js'),
    view: html`<tb-traces></tb-traces>`,
  },
  {
    path: '/monitor',
    title: titles.monitor,
    icon: icons.pulse,
    role: 'lead',
    viewers: true,
    load: () => import('../features/monitor/monitor-page.js'),
    view: html`<tb-monitor></tb-monitor>`,
  },
  {
    path: '/taxonomy',
    title: titles.taxonomy,
    icon: icons.tag,
    role: 'lead',
    viewers: true,
    load: () => import('../features/taxonomy/taxonomy-page.js'),
    view: html`<tb-taxonomy></tb-taxonomy>`,
  },
  {
    path: '/datasets',
    title: titles.datasets,
    icon: icons.database,
    role: 'lead',
    viewers: true,
    load: () => import('../features/datasets/datasets-page.js'),
    view: html`<tb-datasets></tb-datasets>`,
  },
  {
    path: '/runs',
    title: titles.runs,
    icon: icons.play,
    role: 'lead',
    viewers: true,
    load: () => import('../features/runs/runs-page.js'),
    view: html`<tb-runs></tb-runs>`,
  },
  {
    path: '/settings',
    title: titles.settings,
    icon: icons.sliders,
    role: 'admin',
    load: () => import('../features/access/settings-page.js'),
    view: html`<tb-settings></tb-settings>`,
  },
]

export const SIGN_IN: LazyView = {
  load: () => import('../features/access/sign-in-page.js'),
  view: html`<tb-sign-in></tb-sign-in>`,
}

export const JOIN: LazyView = {
  load: () => import('../features/access/join-page.js'),
  view: html`<tb-join></tb-join>`,
}

export function mayOpen({ role, viewers }: Page): boolean {
  return hasRole(role) || (viewers === true && hasRole('viewer') && !hasRole('annotator'))
}

export function pageAt(pathname: string): Page | undefined {
  return PAGES.find(({ path }) => pathname === path || pathname.startsWith(`${path}/`))
}
