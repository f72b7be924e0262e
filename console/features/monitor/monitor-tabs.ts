import { html, type TemplateResult } from 'lit'
import { defineStrings } from '../../platform/i18n.js'
import type { MonitorScope } from './scope.js'

export interface MonitorTab {
  path: string
  title: string
  /** The bar of period, environment and segments is shown above it. */
  scoped: boolean
  load: () => Promise<unknown>
  view: (scope: MonitorScope) => TemplateResult
}

export const monitorTitles = defineStrings({
  en: {
    page: 'Monitor',
    rates: 'Rates',
    scores: 'Scores',
    cost: 'Speed and cost',
    topics: 'Topics',
    alerts: 'Alerts',
    experiments: 'Experiments',
  },
  zh: {
    page: '监控',
    rates: '比率',
    scores: '评分',
    cost: '速度与成本',
    topics: '话题',
    alerts: '告警',
    experiments: '实验',
  },
})

/** In the order of their titles above. */
export const MONITOR_TABS: [MonitorTab, ...MonitorTab[]] = [
  {
    path: '/monitor',
    title: monitorTitles.rates,
    scoped: true,
    load: () => import('./rates/rates-tab.js'),
    view: (scope) => html`<tb-monitor-rates .scope=${scope}></tb-monitor-rates>`,
  },
  {
    path: '/monitor/scores',
    title: monitorTitles.scores,
    scoped: true,
    load: () => import('./scores/scores-tab.js'),
    view: (scope) => html`<tb-monitor-scores .scope=${scope}></tb-monitor-scores>`,
  },
]
