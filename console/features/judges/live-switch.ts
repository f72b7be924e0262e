import { html } from 'lit'
import type { Judge } from '../../../server/contract/judges.js'
import { api } from '../../platform/api.js'
import { hasRole } from '../../platform/session.js'
import { toastError } from '../../ui/toast.js'
import { announceChange } from '../access/section.js'
import { judgeName, judgePath } from './judge-data.js'
import { strings } from './strings.js'

export function liveSwitch(host: HTMLElement, judge: Judge) {
  async function change({ target }: { target: HTMLInputElement }) {
    await api.patch(judgePath(judge.id), { live: target.checked }).catch((error: unknown) => {
      target.checked = judge.live
      toastError(error)
    })
    announceChange(host)
  }
  return html`<input
    type="checkbox"
    aria-label=${strings.scoresLive(judgeName(judge))}
    .checked=${judge.live}
    ?disabled=${!hasRole('admin')}
    @change=${change}
  />`
}
