import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import type { PasswordDialog } from '../features/access/password-dialog.js'
import { api } from '../platform/api.js'
import { language, LANGUAGES, switchLanguage } from '../platform/i18n.js'
import { prepareToLeave } from '../platform/leaving.js'
import { currentUser } from '../platform/session.js'
import { currentTheme, switchTheme, THEMES } from '../platform/theme.js'
import { icons } from '../ui/icons.js'
import { savingSelect, select } from '../ui/select.js'
import { sharedStyles } from '../ui/styles.js'
import { toastError } from '../ui/toast.js'
import { strings } from './strings.js'

async function signOut(): Promise<void> {
  await prepareToLeave()
  await api.post('/api/auth/sign-out')
  location.assign('/')
}

@customElement('tb-user-menu')
export class UserMenu extends LitElement {
  static override styles = [
    sharedStyles,
    css`
      .opener {
        justify-content: start;
        gap: 8px;
        width: 100%;
        padding: 0 6px;
      }
      .avatar {
        flex: none;
        width: 20px;
        border-radius: 50%;
        background: var(--accent-soft);
        color: var(--accent);
        font-size: 11px;
        line-height: 20px;
        text-transform: uppercase;
      }
      .avatar::before {
        content: attr(data-initial);
      }
      [popover] {
        inset: auto auto 48px 10px;
        width: 250px;
        margin: 0;
        padding: 12px;
      }
      label {
        justify-content: space-between;
      }
      select {
        width: 130px;
      }
      @media (width < 1000px) {
        .name {
          display: none;
        }
        [popover] {
          inset: 44px 10px auto auto;
        }
      }
    `,
  ]

  private async changePassword() {
    await import('../features/access/password-dialog.js')
    this.renderRoot.querySelector<HTMLElement>('#menu')?.hidePopover()
    this.renderRoot.querySelector<PasswordDialog>('tb-password-dialog')?.open()
  }

  override render() {
    const { name, email } = currentUser()
    const [initial] = name || email
    return html`
      <button class="opener ghost" popovertarget="menu" aria-label=${strings.account(name)}>
        <span class="avatar" data-initial=${initial}></span
        ><span class="name truncate">${name}</span>
      </button>
      <div id="menu" popover>
        <div class="stack">
          <p class="muted truncate">${email}</p>
          <label class="row"
            >${strings.theme}
            ${select({
              label: strings.theme,
              options: THEMES.map((theme) => [theme, strings.themes[theme]]),
              value: currentTheme(),
              onChange: switchTheme,
            })}
          </label>
          <label class="row"
            >${strings.language}
            ${savingSelect({ label: strings.language, options: Object.entries(LANGUAGES), value: language, onChange: switchLanguage })}
          </label>
          <button @click=${() => this.changePassword().catch(toastError)}>
            ${icons.key}${strings.changePassword}
          </button>
          <button @click=${() => signOut().catch(toastError)}>
            ${icons.leave}${strings.signOut}
          </button>
        </div>
      </div>
      <tb-password-dialog></tb-password-dialog>
    `
  }
}
