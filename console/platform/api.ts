import type { PROJECT_HEADER, Problem, Was } from '../../server/contract/common.js'
import { defineStrings } from './i18n.js'

const projectHeader: typeof PROJECT_HEADER = 'x-tellback-project'
const TIMEOUT_MS = 30_000

const strings = defineStrings({
  en: {
    unreachable: 'Cannot reach the server.',
    signedOut: 'Your sign-in has expired. Reload the page to sign in again.',
    failed: (status: number) => `The server replied with status ${status}.`,
  },
  zh: {
    unreachable: '无法连接服务器。',
    signedOut: '登录已过期，请刷新页面重新登录。',
    failed: (status) => `服务器返回了状态码 ${status}。`,
  },
})

/** `status` is 0 when no reply came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    /** When an edit would overwrite someone else's: their values. */
    readonly current?: Was,
  ) {
    super(message)
  }
}

export type Query = Record<string, string | number | boolean | null | undefined>

interface CallOptions {
  signal?: AbortSignal
  /** Lets the request outlive the page. */
  keepalive?: boolean
}

let projectId: number | undefined

/** Names the project in every later request. */
export function scopeApiTo(id: number): void {
  projectId = id
}

/** Fires `forbidden` when the server refuses a request for want of a role. */
export const refusals = new EventTarget()

export function withQuery(path: string, query: Query = {}): string {
  const search = new URLSearchParams()
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined && value !== '') search.set(name, String(value))
  }
  return search.size > 0 ? `${path}?${search.toString()}` : path
}

/** A link cannot send the project header, so its address names the project. */
export function downloadUrl(path: string, query: Query = {}): string {
  return withQuery(path, { ...query, project: projectId })
}

async function errorOf(response: Response): Promise<ApiError> {
  // A proxy may reply with no JSON at all.
  const problem: Partial<Problem> = await response.json().catch(() => ({}))
  const expired = response.status === 401 && projectId !== undefined
  const message = expired ? strings.signedOut : problem.detail
  const { status } = response
  return new ApiError(
    status,
    problem.code ?? 'unknown',
    message ?? strings.failed(status),
    problem.current,
  )
}

async function call<Reply>(
  method: string,
  path: string,
  body: unknown,
  { signal, keepalive }: CallOptions = {},
): Promise<Reply> {
  const headers = new Headers()
  if (projectId !== undefined) headers.set(projectHeader, String(projectId))
  if (body !== undefined) headers.set('content-type', 'application/json')
  const timeout = AbortSignal.timeout(TIMEOUT_MS)
  const response = await fetch(path, {
    method,
    headers,
    body: JSON.stringify(body),
    keepalive,
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
  }).catch(() => {
    signal?.throwIfAborted()
    throw new ApiError(0, 'unreachable', strings.unreachable)
  })
  if (response.status === 403) refusals.dispatchEvent(new Event('forbidden'))
  if (!response.ok) throw await errorOf(response)
  return JSON.parse((await response.text()) || 'null')
}

function sender(method: string) {
  return <Reply = unknown>(path: string, body: unknown = {}, options?: CallOptions) =>
    call<Reply>(method, path, body, options)
}

/** Paths are whole, such as `/api/v1/labels`. A failure throws an `ApiError`. */
export const api = {
  get: <Reply>(path: string, query?: Query, options?: CallOptions) =>
    call<Reply>('GET', withQuery(path, query), undefined, options),
  post: sender('POST'),
  put: sender('PUT'),
  patch: sender('PATCH'),
  delete: sender('DELETE'),
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
