import { Task } from '@lit/task'
import { html, LitElement, type TemplateResult } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import {
  JOIN,
  mayOpen,
  pageAt,
  PAGES,
  SIGN_IN,
  type LazyView,
  type Page,
} from '../platform/pages.js'
import { stayConnected } from '../platform/realtime.js'
import {
  clickedLink,
  getFilter,
  inProject,
  linkOf,
  navigate,
  onNavigate,
} from '../platform/router.js'
import {
  hasRole,
  loadSession,
  onSessionRefresh,
  switchProject,
  type Session,
} from '../platform/session.js'
import { subscribe } from '../platform/subscribe.js'
import { icons, logo } from '../ui/icons.js'
import { savingSelect } from '../ui/select.js'
import { emptyState, errorState, loadingState } from '../ui/states.js'
import { sharedStyles } from '../ui/styles.js'
import { toast } from '../ui/toast.js'
import { homeLink, notAllowed, outsideProject } from './no-access.js'
import { shellStyles } from './shell-styles.js'
import { strings } from './strings.js'
import './user-menu.js'

const HOME = '/review'

async function loaded({ load, view }: LazyView): Promise<TemplateResult> {
  await load()
  return view
}

async function contentAt(path: string, session: Session | null): Promise<TemplateResult> {
  if (path === '/join') return loaded(JOIN)
  if (!session) return loaded(SIGN_IN)
  if (!session.project || session.removed) return outsideProject(session)
  const page = pageAt(path)
  if (!page) return emptyState({ icon: icons.search, title: strings.notFound, action: homeLink() })
  return mayOpen(page) ? loaded(page) : notAllowed(session.project.role)
}

/** Whichever way a link is then copied or opened, it has its project. */
function nameProjectInLink(event: Event): void {
  const link = linkOf(event)
  if (link && pageAt(link.pathname)) link.href = inProject(link.href)
}

for (const type of ['pointerdown', 'contextmenu', 'click']) {
  addEventListener(type, nameProjectInLink, { capture: true })
}

function followPageLink(event: MouseEvent): void {
  const link = clickedLink(event)
  if (!link || !pageAt(link.pathname)) return
  // Another project needs a page load.
  if (new URLSearchParams(link.search).get('project') !== getFilter('project')) return
  event.preventDefault()
  navigate(link.href)
}

/** Any element may show controls by role. Rendering them again in place keeps what is typed. */
function renderAgain(element: Element): void {
  if (element instanceof LitElement) element.requestUpdate()
  for (const child of element.shadowRoot?.querySelectorAll('*') ?? []) renderAgain(child)
}

function projectSwitch({ project, projects, removed }: Session): TemplateResult {
  if (!project || removed || projects.length < 2) {
    return html`<span class="truncate">${project?.name ?? 'Tellback'}</span>`
  }
  return savingSelect({
    label: strings.project,
    options: projects.map(({ id, name }) => [String(id), name]),
    value: String(project.id),
    onChange: (id) => switchProject(Number(id)),
  })
}

@customElement('tb-shell')
export class Shell extends LitElement {
  static override styles = [sharedStyles, shellStyles]

  @state() private path = location.pathname
  private session?: Session | null
  /** Counts the changes of role that change what this page may show. */
  @state() private accessChanges = 0
  private wasOpen = false
  private shownPath?: string

  private content = new Task(this, {
    args: () => [this.path, this.accessChanges] as const,
    task: async ([path]) => {
      this.session ??= await loadSession()
      if (this.session?.project) stayConnected()
      const isArrival = path !== this.shownPath
      this.shownPath = path
      this.wasOpen = this.isOpen()
      // A viewer reads in Traces what others open in Review.
      if (isArrival && path === HOME && hasRole('viewer') && !hasRole('annotator')) {
        navigate(`/traces${location.search}`, { replace: true })
      }
      return contentAt(path, this.session)
    },
  })

  constructor() {
    super()
    subscribe(this, () => onNavigate(() => this.followLocation()))
    subscribe(this, () => onSessionRefresh((session, before) => this.followRole(session, before)))
    this.followLocation()
  }

  private isOpen(): boolean {
    const page = pageAt(this.path)
    return page !== undefined && mayOpen(page)
  }

  private followRole(session: Session, before: Session) {
    this.session = session
    const role = session.project?.role
    if (!role || (role === before.project?.role && !session.removed === !before.removed)) return
    if (this.wasOpen && this.isOpen()) toast(strings.roleNow(role))
    else this.accessChanges++
    renderAgain(this)
  }

  private followLocation() {
    if (location.pathname === '/') history.replaceState(null, '', HOME + location.search)
    this.path = location.pathname
    const page = pageAt(this.path)
    document.title = page ? `${page.title} · Tellback` : 'Tellback'
  }

  private pageLink(page: Page) {
    const current = page === pageAt(this.path) ? 'page' : 'false'
    return html`<a class="row" href=${inProject(page.path)} aria-current=${current}
      >${page.icon}${page.title}</a
    >`
  }

  override render() {
    const content = this.content.render({
      pending: loadingState,
      complete: (view) => view,
      // A browser remembers a failed import until the page is loaded again.
      error: (error) => errorState(error, () => location.reload()),
    })
    if (!this.session || this.path === '/join') return html`<main>${content}</main>`
    return html`<div class="frame" @click=${followPageLink}>
      <header class="sidebar">
        <div class="project row">${logo}${projectSwitch(this.session)}</div>
        <nav aria-label=${strings.pages}>
          ${PAGES.filter(mayOpen).map((page) => this.pageLink(page))}
        </nav>
        <tb-user-menu></tb-user-menu>
      </header>
      <main>${content}</main>
    </div>`
  }
}
