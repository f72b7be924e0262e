import type { Me, Role } from '../../server/contract/access.js'
import { api, ApiError, refusals, scopeApiTo } from './api.js'
import { getFilter, scopeAddressesTo } from './router.js'

export type { Role }
export type Project = Me['projects'][number]

export interface Session extends Me {
  /** Missing for someone who is a member of none, or not of the one that the address names. */
  project: Project | undefined
  /** They left the project while this tab had it open. */
  removed?: boolean
}

const ROLES: Role[] = ['viewer', 'annotator', 'lead', 'admin']
const STORAGE_KEY = 'tellback.project'

const listeners = new Set<(session: Session, before: Session) => void>()

let loaded: Session | undefined
let refreshes = 0

/** The address names the project. Failing that a tab keeps its own, or takes the one chosen last. */
function chooseProject(projects: Project[]): Project | undefined {
  const named = getFilter('project')
  if (named) return projects.find(({ id }) => String(id) === named)
  const wanted = sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY)
  return projects.find(({ id }) => String(id) === wanted) ?? projects[0]
}

/** Null when signed out. */
export async function loadSession(): Promise<Session | null> {
  try {
    const me = await api.get<Me>('/api/v1/me')
    const project = chooseProject(me.projects)
    if (project) {
      scopeApiTo(project.id)
      scopeAddressesTo(project.id)
      sessionStorage.setItem(STORAGE_KEY, String(project.id))
    }
    loaded = { ...me, project }
    return loaded
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return null
    throw error
  }
}

/** Reads the member's role again. A failure changes nothing, as the server checks every request. */
export async function refreshSession(): Promise<void> {
  const asked = ++refreshes
  const me = await api.get<Me>('/api/v1/me').catch(() => null)
  const before = loaded
  if (!me || asked !== refreshes || !before?.project || me.user.id !== before.user.id) return
  const project = me.projects.find(({ id }) => id === before.project?.id)
  loaded = { ...me, project: project ?? before.project, removed: !project }
  for (const listener of listeners) listener(loaded, before)
}

// Without a socket, a refused request is the first sign that the role has changed.
refusals.addEventListener('forbidden', () => void refreshSession())

/** Returns a function that stops listening. */
export function onSessionRefresh(
  listener: (session: Session, before: Session) => void,
): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function currentUser(): Session['user'] {
  if (!loaded) throw new Error('Nobody is signed in.')
  return loaded.user
}

export function currentProject(): Project {
  if (!loaded?.project) throw new Error('No project is open.')
  return loaded.project
}

/** Whether the member has this role, or a higher one, in the current project. */
export function hasRole(least: Role): boolean {
  const role = loaded?.removed ? undefined : loaded?.project?.role
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(least)
}

/** Reloads the page without its filters, which belong to the project being left. */
export function switchProject(id: number): void {
  localStorage.setItem(STORAGE_KEY, String(id))
  location.assign(`${location.pathname}?project=${id}`)
}
