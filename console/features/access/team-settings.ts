import { html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import type { CreatedInvitation, Invitation, Member } from '../../../server/contract/access.js'
import { api } from '../../platform/api.js'
import { formatDateTime } from '../../platform/format.js'
import { navigate } from '../../platform/router.js'
import { currentUser, refreshSession } from '../../platform/session.js'
import { sendEdit, type FieldNames } from '../../ui/edits.js'
import { savingSelect } from '../../ui/select.js'
import { toast, toastError } from '../../ui/toast.js'
import { createPrompt } from './prompt.js'
import { actionCell, announceChange, section, sectionStyles, table } from './section.js'
import { settingsStrings as strings } from './settings-strings.js'
import { strings as accessStrings } from './strings.js'
import { createSubmission, explain, textOf } from './submission.js'

const ROLE_OPTIONS = Object.entries(accessStrings.roles)

@customElement('tb-team-settings')
export class TeamSettings extends LitElement {
  static override styles = sectionStyles

  @property({ attribute: false }) members: Member[] = []
  @property({ attribute: false }) invitations: Invitation[] = []
  private prompt = createPrompt(this)

  private invite = createSubmission(this, async (fields, form) => {
    const invited = { email: textOf(fields, 'email') || undefined, role: textOf(fields, 'role') }
    const { link } = await api.post<CreatedInvitation>('/api/v1/invitations', invited)
    form.reset()
    this.prompt.reveal(strings.linkTitle, link)
    announceChange(this)
  })

  /** Runs a change that needs no confirmation. */
  private apply(change: Promise<unknown>) {
    return change
      .then(
        () => toast(strings.saved),
        (error) => toastError(explain(error)),
      )
      .finally(() => announceChange(this))
  }

  private changeRole(member: Member, role: string) {
    const { id, name } = member
    const names: FieldNames = {
      role: [strings.roleOf(name), (one: Member['role']) => accessStrings.roles[one]],
    }
    const change = () =>
      sendEdit({ start: member, change: { role }, names }, (was) =>
        api.patch(`/api/v1/members/${id}`, { role, was }),
      )
    if (id !== currentUser().id) return this.apply(change())
    const stepDown = () =>
      change()
        .then(refreshSession)
        .then(() => navigate('/'))
    this.prompt.confirm(strings.stepDown, strings.stepDownText, strings.stepDown, stepDown)
    // The select goes back to the stored role while the question is open.
    return announceChange(this)
  }

  private async removeMember({ id }: Member) {
    await api.delete(`/api/v1/members/${id}`)
    if (id === currentUser().id) location.assign('/')
    else announceChange(this)
  }

  private memberRow(member: Member) {
    const { id, name, email, role } = member
    const label = strings.removeNamed(name)
    const remove = () => this.removeMember(member)
    const confirm = () => this.prompt.confirm(label, strings.removeText, strings.remove, remove)
    const onChange = (next: string) => this.changeRole(member, next)
    const roles = savingSelect({
      label: strings.roleOf(name),
      options: ROLE_OPTIONS,
      value: role,
      onChange,
    })
    return html`<tr>
      <td>
        ${name} <span class="chip" ?hidden=${id !== currentUser().id}>${strings.you}</span>
        <p class="muted small">${email}</p>
      </td>
      <td>${keyed(member, roles)}</td>
      ${actionCell(strings.remove, label, confirm)}
    </tr>`
  }

  private invitationRow({ id, email, role, expiresAt }: Invitation) {
    const invited = email ?? strings.anyone
    const revoke = () => this.apply(api.delete(`/api/v1/invitations/${id}`))
    return html`<tr>
      <td>${invited}</td>
      <td>${accessStrings.roles[role]}</td>
      <td class="muted">${formatDateTime(expiresAt)}</td>
      ${actionCell(strings.revoke, strings.revokeNamed(invited), revoke)}
    </tr>`
  }

  private invitationsContent() {
    const rows = this.invitations.map((invitation) => this.invitationRow(invitation))
    const list =
      rows.length > 0
        ? table([strings.invited, strings.role, strings.expires], rows)
        : html`<p class="none">${strings.noInvitations}</p>`
    return html`<form class="row wrap" @submit=${this.invite.submit}>
        <label class="field spacer"
          >${strings.optionalEmail}<input name="email" type="email" autocomplete="off"
        /></label>
        <label class="field"
          >${strings.role}
          <select name="role">
            ${ROLE_OPTIONS.map(([role, text]) => html`<option value=${role} ?selected=${role === 'annotator'}>${text}</option>`)}
          </select>
        </label>
        ${this.invite.button(strings.invite)}
      </form>
      ${this.invite.notice()} ${list}`
  }

  override render() {
    const rows = this.members.map((member) => this.memberRow(member))
    return [
      section(strings.members, strings.membersText, table([strings.name, strings.role], rows)),
      section(strings.invitations, strings.invitationsText, this.invitationsContent()),
      this.prompt.render(),
    ]
  }
}
