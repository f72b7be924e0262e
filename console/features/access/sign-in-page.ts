import { Task } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { SignInMethods } from '../../../server/contract/sign-in.js'
import { api, withQuery } from '../../platform/api.js'
import { entryFrame, entryStyles } from './entry-frame.js'
import { credentialFields, signInWith } from './fields.js'
import { refusals, signInStrings } from './sign-in-strings.js'
import { strings } from './strings.js'
import { createSubmission } from './submission.js'

function refusalNotice() {
  const refused = new URLSearchParams(location.search).get('refused')
  const text = Object.entries(refusals).find(([code]) => code === refused)?.[1]
  return text ? html`<p class="notice danger" role="alert">${text}</p>` : nothing
}

function providerButton(name: string) {
  const leave = () =>
    location.assign(
      withQuery('/api/auth/oidc/start', { next: location.pathname + location.search }),
    )
  return html`<button type="button" @click=${leave}>${signInStrings.signInWith(name)}</button>`
}

@customElement('tb-sign-in')
export class SignInPage extends LitElement {
  static override styles = entryStyles

  private methods = new Task(this, {
    args: () => [],
    task: () => api.get<SignInMethods>('/api/auth/methods'),
  })

  private signIn = createSubmission(this, async (fields) => {
    await signInWith(fields)
    if (refusalNotice() === nothing) location.reload()
    else location.replace('/')
  })

  override firstUpdated() {
    this.renderRoot.querySelector('input')?.focus()
  }

  override render() {
    const provider = this.methods.value?.oidc
    return entryFrame(
      html`<form class="stack" @submit=${this.signIn.submit}>
        <h1>${strings.signInTitle}</h1>
        ${credentialFields()} ${this.signIn.notice()} ${this.signIn.button(strings.signIn)}
        ${provider ? providerButton(provider) : nothing} ${refusalNotice()}
        <p class="hint">${strings.noAccount}</p>
      </form>`,
    )
  }
}
