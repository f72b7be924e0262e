import { withQuery, type Query } from './api.js'

const navigation = new EventTarget()

let projectId: number | undefined

function announce(): void {
  navigation.dispatchEvent(new Event('navigate'))
}

addEventListener('popstate', announce)

/** Returns a function that stops listening. */
export function onNavigate(listener: () => void): () => void {
  navigation.addEventListener('navigate', listener)
  return () => navigation.removeEventListener('navigate', listener)
}

/** Names the project in the address bar, and in every later address. */
export function scopeAddressesTo(id: number): void {
  projectId = id
  history.replaceState(null, '', inProject(location.href))
}

/** An address that already names a project keeps it. */
export function inProject(address: string): string {
  const url = new URL(address, location.href)
  if (projectId !== undefined && !url.searchParams.get('project')) {
    url.searchParams.set('project', String(projectId))
  }
  return url.pathname + url.search + url.hash
}

export function navigate(url: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, '', inProject(url))
  else history.pushState(null, '', inProject(url))
  announce()
}

export function getFilter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) ?? undefined
}

/** Changes the given filters in the URL and keeps the rest. An empty value removes its filter. */
export function setFilters(changes: Query): void {
  const kept = Object.fromEntries(new URLSearchParams(location.search))
  navigate(withQuery(location.pathname, { ...kept, ...changes }), { replace: true })
}

/** The link to this server that the event happened on. */
export function linkOf(event: Event): HTMLAnchorElement | undefined {
  const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement)
  return link?.origin === location.origin ? link : undefined
}

/** The link that was clicked, unless the browser was asked to open it some other way. */
export function clickedLink(event: MouseEvent): HTMLAnchorElement | undefined {
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey
  if (event.defaultPrevented || modified) return undefined
  const link = linkOf(event)
  return link?.target ? undefined : link
}
