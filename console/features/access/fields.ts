import { html } from 'lit'
import { api } from '../../platform/api.js'
import { strings } from './strings.js'
import { textOf } from './submission.js'

/** An address that the invitation fixes is shown, but cannot be changed. */
function emailField(fixed?: string | null) {
  return html`<label class="field"
    >${strings.email}
    <input
      name="email"
      type="email"
      autocomplete="username"
      required
      value=${fixed ?? ''}
      ?readonly=${Boolean(fixed)}
    />
  </label>`
}

export function credentialFields(fixedEmail?: string | null) {
  return html`${emailField(fixedEmail)}
    <label class="field"
      >${strings.password}
      <input name="password" type="password" autocomplete="current-password" required />
    </label>`
}

export function newAccountFields(fixedEmail?: string | null) {
  return html`<label class="field"
      >${strings.yourName}
      <input name="name" autocomplete="name" required maxlength="120" />
    </label>
    ${emailField(fixedEmail)}
    <label class="field"
      >${strings.password}
      <input name="password" type="password" autocomplete="new-password" required minlength="8" />
      <span class="hint">${strings.passwordHint}</span>
    </label>`
}

export function projectNameField(value: string, { autofocus = false } = {}) {
  return html`<label class="field spacer"
    >${strings.projectName}
    <input
      name="projectName"
      autocomplete="off"
      required
      maxlength="120"
      value=${value}
      ?autofocus=${autofocus}
    />
  </label>`
}

export function credentialsOf(fields: FormData) {
  return { email: textOf(fields, 'email'), password: textOf(fields, 'password') }
}

export function signInWith(fields: FormData): Promise<unknown> {
  return api.post('/api/auth/sign-in/email', credentialsOf(fields))
}
