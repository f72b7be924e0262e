import type { IncomingHttpHeaders } from 'node:http'
import { unescape } from 'node:querystring'
import type { Request } from 'express'
import * as z from 'zod'
import { role as roles } from '../../contract/access.js'
import { PROJECT_HEADER } from '../../contract/common.js'
import type { Context } from '../../platform/context.js'
import { HttpProblem } from '../../platform/http/problem.js'
import type {
  Guard,
  ProjectCaller,
  ProjectRule,
  Rule,
  SignedInUser,
} from '../../platform/http/route.js'
import type { KeyCache } from './key-cache.js'
import { roleOf } from './members.js'
import { refusedIngestWatcher } from './refused-ingest.js'
import { isSameOrigin, requireSameOrigin } from './same-origin.js'
import type { Sessions } from './sessions.js'

// Other schemes are left alone: a proxy in front of the console may use Basic.
const BEARER = /^bearer\s+(.+)$/i
const BASIC = /^basic\s+(.+)$/i
const projectNumber = z.coerce.number().pipe(z.int32().positive())

export function createGuard(context: Context, keys: KeyCache, sessions: Sessions) {
  const { config, db } = context
  const watchIngest = refusedIngestWatcher(context)

  async function admitKey(text: string, rule: Exclude<Rule, 'open'>): Promise<ProjectCaller> {
    const key = await keys.find(text)
    if (!key) throw new HttpProblem(401, 'unknown_key', 'This secret key is unknown or revoked.')
    if (key.kind === 'public') {
      const detail = 'This is a public key, which only the widget uses. Send a secret key (sk_…).'
      throw new HttpProblem(401, 'public_key', detail)
    }
    if (typeof rule === 'string' || !rule.scope) {
      throw forbidden('This needs a person signed in to the console, not a key.')
    }
    if (!key.scopes.includes(rule.scope)) {
      throw forbidden(`This key lacks the "${rule.scope}" scope.`)
    }
    return { projectId: key.project.id, member: null, keyName: key.name }
  }

  async function admitMember(
    request: Request,
    user: SignedInUser,
    rule: ProjectRule,
  ): Promise<ProjectCaller> {
    if (!rule.role) throw forbidden('This needs a secret key.')
    const projectId = namedProject(request)
    const role = await roleOf(db.prisma, { projectId, userId: user.id })
    if (!role) throw forbidden('You are not a member of this project.')
    const oversees = role === 'viewer' && rule.viewers
    if (!oversees && roles.options.indexOf(role) < roles.options.indexOf(rule.role)) {
      throw forbidden(`This needs the ${rule.role} role, and yours is ${role}.`)
    }
    return { projectId, member: { ...user, role }, keyName: null }
  }

  const guard: Guard = async (request, rule) => {
    if (rule === 'open') return null
    if (typeof rule === 'object' && rule.scope === 'ingest') watchIngest(request)
    // Some exporters send `OTEL_EXPORTER_OTLP_HEADERS` as it is written, with `Bearer%20`.
    const key = keyOf(unescape(request.headers.authorization ?? ''), rule)
    if (key) return admitKey(key, rule)

    const user = await sessions.userOf(request.headers, request.res)
    if (!user) {
      const detail = 'Sign in, or send a secret key as "Authorization: Bearer sk_…".'
      throw new HttpProblem(401, 'signed_out', detail)
    }
    if (!['GET', 'HEAD'].includes(request.method)) requireSameOrigin(config, request.headers)
    if (rule === 'owner' && !user.owner) throw forbidden("Only the instance's owner can do this.")
    return typeof rule === 'string' ? user : admitMember(request, user, rule)
  }

  async function authorizeSocket(headers: IncomingHttpHeaders, projectId: unknown) {
    const project = projectNumber.safeParse(projectId)
    if (!project.success || !isSameOrigin(config, headers)) return null
    const user = await sessions.userOf(headers)
    if (!user) return null
    const role = await roleOf(db.prisma, { projectId: project.data, userId: user.id })
    return role ? { ...user, role } : null
  }

  return { guard, authorizeSocket }
}

function keyOf(authorization: string, rule: Rule): string | undefined {
  const basic = typeof rule === 'object' && rule.basic && BASIC.exec(authorization)?.[1]
  if (!basic) return BEARER.exec(authorization)?.[1]
  const credentials = Buffer.from(basic, 'base64').toString()
  return credentials.slice(credentials.indexOf(':') + 1)
}

function namedProject(request: Request): number {
  const named = projectNumber.safeParse(request.get(PROJECT_HEADER) ?? request.query.project)
  if (named.success) return named.data
  throw new HttpProblem(400, 'invalid', `Give the project's id in the ${PROJECT_HEADER} header.`)
}

function forbidden(detail: string): HttpProblem {
  return new HttpProblem(403, 'forbidden', detail)
}
