import { html, type TemplateResult } from 'lit'
import type { Dataset } from '../../../server/contract/datasets.js'
import { withQuery } from '../../platform/api.js'
import { getFilter } from '../../platform/router.js'
import { hasRole } from '../../platform/session.js'
import { tabs } from '../../ui/tabs.js'
import './case-list.js'
import './coverage-list.js'
import './duplicate-list.js'
import './rule-form.js'
import './schedule-form.js'
import { strings } from './strings.js'
import './version-list.js'

const TABS = [
  'cases',
  'onHold',
  'cover',
  'duplicates',
  'retired',
  'versions',
  'automation',
] as const

const VIEWS: Record<(typeof TABS)[number], (dataset: Dataset) => TemplateResult> = {
  cases: ({ name }) =>
    html`<tb-case-list name=${name} only=${getFilter('case') ?? ''}></tb-case-list>`,
  onHold: ({ name }) => html`<tb-case-list name=${name} .onHold=${true}></tb-case-list>`,
  cover: ({ name }) => html`<tb-coverage-list name=${name}></tb-coverage-list>`,
  duplicates: ({ name }) => html`<tb-duplicate-list name=${name}></tb-duplicate-list>`,
  retired: ({ name }) => html`<tb-case-list name=${name} retired></tb-case-list>`,
  versions: ({ name }) => html`<tb-version-list name=${name}></tb-version-list>`,
  automation: (dataset) =>
    html`<div class="page-body stack">
      <tb-dataset-rule-form .saved=${dataset}></tb-dataset-rule-form>
      <tb-schedule-form .saved=${dataset}></tb-schedule-form>
    </div>`,
}

export function datasetTabs(dataset: Dataset): TemplateResult {
  const offered = TABS.filter((tab) => tab !== 'automation' || hasRole('lead'))
  const open = offered.find((tab) => tab === getFilter('tab')) ?? 'cases'
  const links = offered.map((tab) => ({
    title: strings.tabs[tab],
    href: withQuery('/datasets', { dataset: dataset.name, tab }),
    current: tab === open,
  }))
  return html`<div class="parts">${tabs(strings.parts, links)}</div>
    ${VIEWS[open](dataset)}`
}
