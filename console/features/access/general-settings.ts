import { Task, TaskStatus } from '@lit/task'
import { html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import type {
  InvitationList,
  KeyList,
  MemberList,
  Project,
} from '../../../server/contract/access.js'
import { api } from '../../platform/api.js'
import { currentUser } from '../../platform/session.js'
import { errorState, loadingState } from '../../ui/states.js'
import { sharedStyles } from '../../ui/styles.js'
import { toastError } from '../../ui/toast.js'
import '../events/widget-settings.js'
import './job-settings.js'
import './key-settings.js'
import './project-settings.js'
import './team-settings.js'

async function readSettings() {
  const [project, { keys }, { members }, { invitations }] = await Promise.all([
    api.get<Project>('/api/v1/project'),
    api.get<KeyList>('/api/v1/keys'),
    api.get<MemberList>('/api/v1/members'),
    api.get<InvitationList>('/api/v1/invitations'),
  ])
  return { project, keys, members, invitations }
}

@customElement('tb-general-settings')
export class GeneralSettings extends LitElement {
  static override styles = sharedStyles

  // Outlives a failed refresh, which must not take away a key that is shown only once.
  private shown?: Awaited<ReturnType<typeof readSettings>>

  private settings = new Task(this, {
    args: () => [],
    task: readSettings,
    onComplete: (settings) => (this.shown = settings),
    onError: (error) => this.shown && toastError(error),
  })

  override render() {
    const refresh = () => this.settings.run()
    if (!this.shown) {
      const failed = this.settings.status === TaskStatus.ERROR
      return failed ? errorState(this.settings.error, refresh) : loadingState()
    }
    const { project, keys, members, invitations } = this.shown
    const publicKey = keys.findLast(({ kind }) => kind === 'public')?.display
    return html`<div @changed=${refresh}>
      <tb-project-settings .project=${project} .publicKey=${publicKey}></tb-project-settings>
      <tb-widget-settings .origins=${project.origins}></tb-widget-settings>
      <tb-key-settings .keys=${keys}></tb-key-settings>
      <tb-team-settings .members=${members} .invitations=${invitations}></tb-team-settings>
      ${currentUser().owner ? html`<tb-job-settings></tb-job-settings>` : nothing}
    </div>`
  }
}
