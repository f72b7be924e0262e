import { html } from 'lit'
import type { Hold } from '../../../server/contract/queue.js'
import { flowStrings } from './flow-strings.js'
import type { Visit } from './visit.js'

export function lossText({ holder }: Hold): string {
  return holder === null ? flowStrings.closed : flowStrings.taken(holder)
}

/** Says that the item on screen is not this annotator's, and offers the ways on. */
export function lossBar(visit: Visit, loss: Hold) {
  const next = html`<button @click=${() => visit.leaveLost()}>${flowStrings.nextItem}</button>`
  return html`<div class="aside notice warning row">
    <span class="spacer" role="alert">${lossText(loss)} ${flowStrings.textKept}</span>
    <button class="ghost" @click=${() => visit.insist()}>${flowStrings.labelAnyway}</button>
    ${visit.holdsItem() && !visit.isAside() ? next : undefined}
  </div>`
}
