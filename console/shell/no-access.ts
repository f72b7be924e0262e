import { html, type TemplateResult } from 'lit'
import { mayOpen, PAGES } from '../platform/pages.js'
import { getFilter } from '../platform/router.js'
import { switchProject, type Project, type Role, type Session } from '../platform/session.js'
import { icons } from '../ui/icons.js'
import { emptyState } from '../ui/states.js'
import { strings } from './strings.js'

export function homeLink(): TemplateResult | undefined {
  const page = PAGES.find(mayOpen)
  return page && html`<a class="button" href=${page.path}>${strings.goTo(page.title)}</a>`
}

export function notAllowed(role: Role): TemplateResult {
  const text = `${strings.roleNow(role)} ${strings.askAdmin}`
  return emptyState({ icon: icons.key, title: strings.notAllowed, text, action: homeLink() })
}

function projectButton({ id, name }: Project): TemplateResult {
  return html`<button @click=${() => switchProject(id)}>${strings.goTo(name)}</button>`
}

/** Says why no project is open, and offers those that the person is in. */
export async function outsideProject(session: Session): Promise<TemplateResult> {
  const { project, projects, user } = session
  const icon = icons.user
  let action = html`<div class="row wrap">${projects.map(projectButton)}</div>`
  if (projects.length === 0 && user.owner) {
    await import('../features/access/new-project.js')
    action = html`<tb-new-project></tb-new-project>`
  }
  if (project) {
    return emptyState({
      icon,
      title: strings.removed(project.name),
      text: strings.notStored,
      action,
    })
  }
  if (getFilter('project')) {
    const text = `${strings.signedInAs(user.email)} ${strings.askInvitation}`
    return emptyState({ icon, title: strings.notMember, text, action })
  }
  const text = user.owner ? undefined : strings.askInvitation
  return emptyState({ icon, title: strings.noProject, text, action })
}
