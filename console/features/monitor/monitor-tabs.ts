import { html, type TemplateResult } from 'lit'
import { defineStrings } from '../../platform/i18n.js'
import './alerts/open-count.js'
import type { MonitorScope } from './scope.js'

export interface MonitorTab {
  path: string
  title: string | TemplateResult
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
    canaries: 'Canaries',
    experiments: 'Experiments',
    judges: 'Rules and judges',
  },
  zh: {
    page: '监控',
    rates: '比率',
    scores: '评分',
    cost: '速度与成本',
    topics: '话题',
    alerts: '告警',
    canaries: '金丝雀',
    experiments: '实验',
    judges: '规则与评判器',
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
  {
    path: '/monitor/cost',
    title: monitorTitles.cost,
    scoped: true,
    load: () => import('./cost/cost-tab.js'),
    view: (scope) => html`<tb-monitor-cost .scope=${scope}></tb-monitor-cost>`,
  },
  {
    path: '/monitor/topics',
    title: monitorTitles.topics,
    scoped: true,
    load: () => import('./topics/topics-tab.js'),
    view: (scope) => html`<tb-monitor-topics .scope=${scope}></tb-monitor-topics>`,
  },
  {
    path: '/monitor/alerts',
    title: html`${monitorTitles.alerts}<tb-open-incidents></tb-open-incidents>`,
    scoped: false,
    load: () => import('./alerts/alerts-tab.js'),
    view: () => html`<tb-monitor-alerts></tb-monitor-alerts>`,
  },
  {
    path: '/monitor/canaries',
    title: monitorTitles.canaries,
    scoped: false,
    load: () => import('./canaries/canaries-tab.js'),
    view: () => html`<tb-monitor-canaries></tb-monitor-canaries>`,
  },
  {
    path: '/monitor/experiments',
    title: monitorTitles.experiments,
    scoped: false,
    load: () => import('./experiments/experiments-tab.js'),
    view: () => html`<tb-monitor-experiments></tb-monitor-experiments>`,
  },
  {
    path: '/monitor/judges',
    title: monitorTitles.judges,
    scoped: false,
    load: () => import('../judges/judges-tab.js'),
    view: () => html`<tb-judges></tb-judges>`,
  },
]
