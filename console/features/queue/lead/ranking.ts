import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { repeat } from 'lit/directives/repeat.js'
import type { FilterOptions } from '../../../../server/contract/browse.js'
import type { RankingSettings, RankingView } from '../../../../server/contract/ranking.js'
import { api } from '../../../platform/api.js'
import { formatDateTime, formatShare } from '../../../platform/format.js'
import { language } from '../../../platform/i18n.js'
import { patchLatest } from '../../../ui/edits.js'
import { toast, toastError } from '../../../ui/toast.js'
import { actionCell, section, sectionStyles, table } from '../../access/section.js'
import { createSubmission, textOf } from '../../access/submission.js'
import { GUESSES } from '../reasons.js'
import { kindName } from './kind-name.js'
import { liveData } from './live-data.js'
import { rankingStrings as strings } from './ranking-strings.js'
import { shareBar, shareBarStyles } from './share-bar.js'

const SETTINGS = '/api/v1/settings/ranking'

type Signal = RankingView['signals'][number]
type Boost = RankingSettings['boosts'][number]

const weights = new Intl.NumberFormat(language, {
  signDisplay: 'exceptZero',
  minimumFractionDigits: 1,
  maximumFractionDigits: 1,
})
const signed = (value: number) => weights.format(value)

const without = (boosts: Boost[], { segment, value }: Boost) =>
  boosts.filter((boost) => boost.segment !== segment || boost.value !== value)

function modelState({ model }: RankingView, { mutedKinds }: RankingSettings) {
  const chip = model?.inUse
    ? html`<p><span class="chip success">${strings.learned}</span></p>`
    : html`<p><span class="chip">${strings.builtIn}</span></p>`
  if (!model)
    return html`${chip}
      <p>${strings.tooFew}</p>`
  const whyNot = mutedKinds.includes('learned') ? strings.modelMuted : strings.noBetter
  return html`${chip}
    <p>${model.inUse ? strings.better : whyNot}</p>
    <div class="muted">
      <p>${strings.scores(formatShare(model.learnedScore), formatShare(model.builtInScore))}</p>
      <p>${strings.fitted(model.labels, formatDateTime(model.fittedAt))}</p>
    </div>`
}

function confirmedCells({ failed, labelled }: Signal) {
  if (labelled === 0) return html`<td colspan="3" class="muted">${strings.noLabel}</td>`
  const rate = failed / labelled
  return html`<td>${shareBar({ rate, low: rate, high: rate })}</td>
    <td class="number">${formatShare(rate)}</td>
    <td class="number muted">${strings.outOf(failed, labelled)}</td>`
}

const suggestions = (id: string, values: string[]) =>
  html`<datalist id=${id}>
    ${[...new Set(values)].map((value) => html`<option value=${value}></option>`)}
  </datalist>`

@customElement('tb-ranking')
export class RankingTab extends LitElement {
  static override styles = [
    sectionStyles,
    shareBarStyles,
    css`
      .signals td {
        padding-block: 5px;
      }
      .signals :is(th, td):last-child {
        text-align: center;
      }
      .signals input {
        vertical-align: middle;
      }
      .field {
        flex: 1;
        min-width: 0;
      }
    `,
  ]

  private data = liveData(
    this,
    () =>
      Promise.all([
        api.get<RankingView>('/api/v1/queue/ranking'),
        api.get<RankingSettings>(SETTINGS),
        api.get<FilterOptions>('/api/v1/trace-filters'),
      ]),
    ['labels'],
  )

  private changing: Promise<unknown> = Promise.resolve()

  /** Each change replaces a whole list, so they take turns and start from what is stored. */
  private change(edit: (settings: RankingSettings) => Partial<RankingSettings>) {
    const changed = this.changing.then(async () => {
      await patchLatest(SETTINGS, edit)
      toast(strings.saved)
      await this.data.reload()
    })
    this.changing = Promise.allSettled([changed])
    return changed
  }

  private async mute(kind: string, box: HTMLInputElement) {
    const muted = box.checked
    await this.change(({ mutedKinds }) => ({
      mutedKinds: muted ? [...mutedKinds, kind] : mutedKinds.filter((other) => other !== kind),
    })).catch((error: unknown) => {
      box.checked = !muted
      toastError(error)
    })
  }

  private boostForm = createSubmission(this, async (fields, form) => {
    const boost = {
      segment: textOf(fields, 'segment').trim(),
      value: textOf(fields, 'value').trim(),
      by: Number(textOf(fields, 'by')),
    }
    await this.change(({ boosts }) => ({ boosts: [...without(boosts, boost), boost] }))
    form.reset()
  })

  private signalRow(signal: Signal) {
    const { kind, muted, weight } = signal
    return html`<tr class=${muted ? 'muted' : ''}>
      <td>${kindName(kind)}</td>
      <td class="number">${signed(weight)}</td>
      ${confirmedCells(signal)}${this.muteCell(kind, muted)}
    </tr>`
  }

  private muteCell(kind: string, muted: boolean) {
    return html`<td>
      <input
        type="checkbox"
        role="switch"
        aria-label=${strings.muteNamed(kindName(kind))}
        .checked=${muted}
        @change=${({ target }: { target: HTMLInputElement }) => this.mute(kind, target)}
      />
    </td>`
  }

  private signals({ signals }: RankingView, { mutedKinds }: RankingSettings) {
    const unlisted = GUESSES.filter((reason) => !signals.some(({ kind }) => kind === reason))
    const guessRow = (reason: string) =>
      html`<tr>
        <td colspan="5">${kindName(reason)}</td>
        ${this.muteCell(reason, mutedKinds.includes(reason))}
      </tr>`
    return html`<div class="table signals">
      <table>
        <thead>
          <tr>
            <th>${strings.signal}</th>
            <th class="number">${strings.weight}</th>
            <th colspan="3">${strings.confirmed}</th>
            <th>${strings.mute}</th>
          </tr>
        </thead>
        <tbody>
          ${repeat(
            signals,
            ({ kind }) => kind,
            (signal) => this.signalRow(signal),
          )}
          ${unlisted.map(guessRow)}
        </tbody>
      </table>
    </div>`
  }

  private boostRow(boost: Boost) {
    const remove = () =>
      this.change(({ boosts }) => ({ boosts: without(boosts, boost) })).catch(toastError)
    return html`<tr>
      <td>${boost.segment}</td>
      <td>${boost.value}</td>
      <td>${signed(boost.by)}</td>
      ${actionCell(strings.remove, strings.removeNamed(`${boost.segment}: ${boost.value}`), remove)}
    </tr>`
  }

  private boosts({ boosts }: RankingSettings, { segments }: FilterOptions) {
    const rows = boosts.map((boost) => this.boostRow(boost))
    return html`${rows.length > 0 ? table([strings.segment, strings.value, strings.by], rows) : nothing}
      <form class="row" @submit=${this.boostForm.submit}>
        <label class="field"
          >${strings.segment}<input name="segment" list="names" required maxlength="64"
        /></label>
        <label class="field"
          >${strings.value}<input name="value" list="values" required maxlength="256"
        /></label>
        <label class="field"
          >${strings.by}<input
            name="by"
            type="number"
            min="-10"
            max="10"
            step="0.1"
            value="1"
            required
        /></label>
        ${this.boostForm.button(strings.addBoost, '')}
        ${suggestions(
          'names',
          segments.map(({ name }) => name),
        )}
        ${suggestions(
          'values',
          segments.flatMap(({ values }) => values),
        )}
      </form>
      ${this.boostForm.notice()}`
  }

  override render() {
    return this.data.render(([view, settings, options]) => [
      section(strings.model, strings.modelText, modelState(view, settings)),
      section(strings.signals, strings.signalsText, this.signals(view, settings)),
      section(strings.boosts, strings.boostsText, this.boosts(settings, options)),
    ])
  }
}
