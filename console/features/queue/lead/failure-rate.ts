import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { FailureRate, Share } from '../../../../server/contract/failure-rate.js'
import { api } from '../../../platform/api.js'
import { formatNumber, formatShare, formatUtcDate } from '../../../platform/format.js'
import { section, sectionStyles } from '../../access/section.js'
import { liveData } from './live-data.js'
import { rateStrings as strings } from './rate-strings.js'
import { shareBar, shareBarStyles } from './share-bar.js'
import { createShareForm } from './share-form.js'

const SAMPLING = '/api/v1/settings/sampling'

type Known = Extract<FailureRate, { status: 'known' }>

const range = ({ low, high }: Share) => `${formatShare(low)} – ${formatShare(high)}`

function figure(share: Share, of: string) {
  return html`<p><strong>${formatShare(share.rate)}</strong> ${of}</p>
    ${shareBar(share)}`
}

function known({ failure, shareOf, failures, sampleSize, unlabelled, periods }: Known) {
  const uncovered = periods.filter(({ covered, traces }) => traces > 0 && !covered).length
  return html`${figure(failure, strings.shareOf(shareOf.traces, formatUtcDate(shareOf.start)))}
    <div class="muted">
      <p>${strings.interval(range(failure))} · ${strings.basis(failures, sampleSize)}</p>
      ${unlabelled > 0 ? html`<p>${strings.unlabelled(unlabelled)}</p>` : nothing}
      ${uncovered > 0 ? html`<p>${strings.uncovered(uncovered)}</p>` : nothing}
    </div>`
}

function overall(rate: FailureRate) {
  const review = html`<p><a class="button" href="/review?lane=random">${strings.review}</a></p>`
  if (rate.status === 'known') return [known(rate), review]
  return html`<p><strong>${strings.unknown}</strong></p>
    <p class="muted">${strings.reasons[rate.reason]}</p>
    ${rate.reason === 'no_labelled_sample' ? review : nothing}`
}

function silentFailures({ silent, failures }: Known) {
  if (!silent.share) return html`<p class="none">${strings.noFailure}</p>`
  return html`${figure(silent.share, strings.silentOf(silent.failures, failures))}
    <p class="muted">${strings.interval(range(silent.share))}</p>`
}

function byCategory({ categories }: Known) {
  if (categories.length === 0) return html`<p class="none">${strings.noCategory}</p>`
  const top = Math.max(...categories.map(({ high }) => high))
  const columns = strings.categoryColumns
  const row = (category: Known['categories'][number]) =>
    html`<tr>
      <td>${category.name}</td>
      <td>${shareBar(category, top)}</td>
      <td class="number">${formatShare(category.rate)}</td>
      <td class="number muted">${range(category)}</td>
      <td class="number muted">${formatNumber(category.failures)}</td>
    </tr>`
  return html`<div class="table">
    <table>
      <thead>
        <tr>
          <th>${columns.name}</th>
          <th colspan="2">${columns.share}</th>
          <th class="number">${columns.interval}</th>
          <th class="number">${columns.failures}</th>
        </tr>
      </thead>
      <tbody>
        ${categories.map(row)}
      </tbody>
    </table>
  </div>`
}

@customElement('tb-failure-rate')
export class FailureRateTab extends LitElement {
  static override styles = [
    sectionStyles,
    shareBarStyles,
    css`
      strong {
        margin-inline-end: 6px;
        font-size: 28px;
        font-weight: 600;
        line-height: 1;
      }
    `,
  ]

  private data = liveData(
    this,
    () =>
      Promise.all([
        api.get<FailureRate>('/api/v1/failure-rate'),
        api.get<{ randomShare: number }>(SAMPLING),
      ]),
    ['labels', 'categories'],
  )

  private samplingForm = createShareForm(this, SAMPLING, 'randomShare', () => strings.saved)

  override render() {
    return this.data.render(([rate, { randomShare }]) => [
      section(strings.title, strings.text, overall(rate)),
      rate.status === 'known'
        ? [
            section(strings.categories, strings.categoriesText, byCategory(rate)),
            section(strings.silent, strings.silentText, silentFailures(rate)),
          ]
        : nothing,
      section(
        strings.sampling,
        strings.samplingText,
        this.samplingForm(strings.randomShare, randomShare),
      ),
    ])
  }
}
