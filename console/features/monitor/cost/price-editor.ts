import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { CostReport, Price, PriceList } from '../../../../server/contract/cost.js'
import { api, withQuery } from '../../../platform/api.js'
import { formatDollars, formatUtcDate } from '../../../platform/format.js'
import { hasRole } from '../../../platform/session.js'
import { sendEdit } from '../../../ui/edits.js'
import { icons } from '../../../ui/icons.js'
import { commonStrings } from '../../../ui/strings.js'
import { sharedStyles } from '../../../ui/styles.js'
import { createPrompt } from '../../access/prompt.js'
import { liveData } from '../../queue/lead/live-data.js'
import { AMOUNTS, priceFields, priceOf } from './price-fields.js'
import { priceStrings as strings } from './strings.js'
import { tableStyles } from './styles.js'

const PRICES = '/api/v1/monitor/prices'

const formatPrice = (price: number) => formatDollars(price, { maximumFractionDigits: 6 })
const today = () => new Date().toISOString().slice(0, 10)
const startOf = ({ from }: Price) => (from ? formatUtcDate(from) : strings.always)

function amountCell(amount: number | null) {
  if (amount === null) return html`<td class="number muted">${strings.asInput}</td>`
  return html`<td class="number">${formatPrice(amount)}</td>`
}

/** Fires `prices-changed`. */
@customElement('tb-price-editor')
export class PriceEditor extends LitElement {
  static override styles = [
    sharedStyles,
    tableStyles,
    css`
      .amounts {
        display: grid;
        grid-template-columns: repeat(4, minmax(0, 1fr));
        gap: 8px;
      }
      .actions {
        padding-block: 3px;
      }
      .actions .row {
        justify-content: end;
        gap: 2px;
      }
    `,
  ]

  @property({ attribute: false }) unpriced: CostReport['unpriced'] = []

  private list = liveData(this, () => api.get<PriceList>(PRICES), ['monitor'])
  private prompt = createPrompt(this)

  private async apply(change: Promise<unknown>) {
    await change
    await this.list.reload()
    this.dispatchEvent(new Event('prices-changed'))
  }

  private put(start: Partial<Price>, change: Price) {
    const edit = { start, change, names: strings.amounts }
    return this.apply(sendEdit(edit, (was) => api.put(PRICES, { ...change, was })))
  }

  private add(start: Partial<Price>) {
    this.prompt.ask({
      heading: strings.add,
      action: commonStrings.save,
      content: () => priceFields(start, false),
      send: async (fields) => {
        const price = priceOf(fields)
        // Saving over an existing price would rewrite the past without saying so.
        const { prices } = await api.get<PriceList>(PRICES)
        if (prices.some(({ model, from }) => model === price.model && from === price.from)) {
          throw new Error(strings.taken)
        }
        await this.put({}, price)
      },
    })
  }

  private correct(price: Price) {
    this.prompt.ask({
      heading: strings.correctHeading,
      action: commonStrings.save,
      content: () => priceFields(price, true),
      send: (fields) => this.put(price, priceOf(fields)),
    })
  }

  private removePrice({ model, from }: Price) {
    this.prompt.confirm(strings.removeHeading(model), strings.removeText, strings.remove, () =>
      this.apply(api.delete(withQuery(PRICES, { model, from }))),
    )
  }

  private actions(buttons: unknown) {
    return html`<td class="actions">
      <div class="row">${hasRole('lead') ? buttons : nothing}</div>
    </td>`
  }

  private priceRow(price: Price, isLatest: boolean) {
    const iconButton = (action: string, icon: unknown, act: () => void) =>
      html`<button
        class="ghost icon-only"
        title=${action}
        aria-label="${action}: ${price.model}, ${startOf(price)}"
        @click=${act}
      >
        ${icon}
      </button>`
    const change = () => this.add({ ...price, from: today() })
    return html`<tr class=${isLatest ? '' : 'muted'}>
      <td class="name">${price.model}</td>
      <td>${startOf(price)}</td>
      ${AMOUNTS.map((name) => amountCell(price[name]))}
      ${this.actions([
        isLatest
          ? html`<button class="ghost" @click=${change}>${strings.change}</button>`
          : nothing,
        iconButton(strings.correct, icons.edit, () => this.correct(price)),
        iconButton(strings.remove, icons.trash, () => this.removePrice(price)),
      ])}
    </tr>`
  }

  private unpricedRow({ model, calls }: CostReport['unpriced'][number]) {
    return html`<tr>
      <td class="name">${model}</td>
      <td colspan="5"><span class="chip warning">${strings.lacking(calls)}</span></td>
      ${this.actions(html`<button @click=${() => this.add({ model })}>${strings.set}</button>`)}
    </tr>`
  }

  private table({ prices }: PriceList) {
    if (prices.length + this.unpriced.length === 0) return html`<p>${strings.none}</p>`
    return html`<div class="table" tabindex="0">
      <table>
        <thead>
          <tr>
            <th>${strings.model}</th>
            <th>${strings.from}</th>
            ${AMOUNTS.map((name) => html`<th class="number">${strings.amounts[name]}</th>`)}
            <td></td>
          </tr>
        </thead>
        <tbody>
          ${this.unpriced.map((lack) => this.unpricedRow(lack))}
          ${prices.map((price, index) => this.priceRow(price, price.model !== prices[index - 1]?.model))}
        </tbody>
      </table>
    </div>`
  }

  override render() {
    return html`<section class="card" aria-label=${strings.title}>
        <div class="row heading">
          <div class="spacer">
            <h2>${strings.title}</h2>
            <p class="muted">${strings.text}</p>
          </div>
          <button ?hidden=${!hasRole('lead')} @click=${() => this.add({})}>
            ${icons.plus}${strings.add}
          </button>
        </div>
        ${this.list.render((list) => this.table(list))}
      </section>
      ${this.prompt.render()}`
  }
}
