import { Router, type Request, type Response } from 'express'
import type { OidcRefusal } from '../../contract/sign-in.js'
import type { Config } from '../../platform/config.js'
import type { Context } from '../../platform/context.js'
import type { Attempt, Identity } from './oidc-provider.js'
import { admit } from './oidc-users.js'
import type { Sessions } from './sessions.js'

const PATH = '/api/auth/oidc'
/** It has to fit in a cookie. */
const LONGEST_LINK = 2000
const ATTEMPT_MS = 10 * 60 * 1000

type SealedAttempt = Attempt & { next: string }

export function createOidcHandler(
  context: Context,
  settings: NonNullable<Config['oidc']>,
  sessions: Sessions,
): Router {
  const { config, clock, secrets, log } = context
  const key = secrets.keyFor('oidc-attempt')
  const secure = config.publicUrl?.startsWith('https:') ?? false
  // The prefix stops a sibling subdomain from planting an attempt of its own.
  const cookieName = secure ? '__Host-tellback-oidc' : 'tellback-oidc'
  const cookie = { httpOnly: true, sameSite: 'lax', secure } as const

  const originOf = (request: Request) => config.publicUrl ?? `${request.protocol}://${request.host}`

  /** Only the messages: the error's cause can hold tokens. */
  function warn(error: unknown) {
    const reason = error instanceof Error ? error.message : 'unknown'
    const code = error instanceof Error && 'error' in error ? error.error : undefined
    log.warn({ reason, code }, 'sign-in through the identity provider failed')
  }

  async function start(request: Request, response: Response) {
    const { beginAttempt } = await import('./oidc-provider.js')
    const { EncryptJWT } = await import('jose')
    const begun = await beginAttempt(settings, `${originOf(request)}${PATH}/callback`).catch(warn)
    if (!begun) return refuse(response, 'unreachable')
    // Kept in the browser, so that any replica can finish the attempt.
    const sealed = await new EncryptJWT({ ...begun.attempt, next: nextPage(request) })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setExpirationTime(new Date(clock.now().getTime() + ATTEMPT_MS))
      .encrypt(key)
    response.cookie(cookieName, sealed, { ...cookie, maxAge: ATTEMPT_MS }).redirect(begun.url.href)
  }

  async function attemptOf(request: Request): Promise<SealedAttempt | undefined> {
    const { jwtDecrypt } = await import('jose')
    const { parseCookies } = await import('better-auth/cookies')
    const sealed = parseCookies(request.headers.cookie ?? '').get(cookieName) ?? ''
    return jwtDecrypt<SealedAttempt>(sealed, key, { currentDate: clock.now() }).then(
      ({ payload }) => payload,
      () => undefined,
    )
  }

  async function identify(request: Request, attempt?: Attempt): Promise<Identity | OidcRefusal> {
    if (!attempt || attempt.state !== request.query.state) return 'expired'
    if (request.query.error === 'access_denied') return 'denied'
    const { finishAttempt } = await import('./oidc-provider.js')
    const returnedTo = new URL(request.originalUrl, originOf(request))
    return (await finishAttempt(settings, returnedTo, attempt).catch(warn)) ?? 'failed'
  }

  async function finish(request: Request, response: Response) {
    response.clearCookie(cookieName, cookie)
    const attempt = await attemptOf(request)
    const identity = await identify(request, attempt)
    if (typeof identity === 'string') return refuse(response, identity)
    const { userId, refusal } = await admit(context, identity)
    if (refusal) {
      if (userId) await sessions.record({ id: userId }, 'sign-in.fail', 'oidc', request)
      return refuse(response, refusal)
    }
    await sessions.signInAs(userId, response, 'oidc')
    response.redirect(attempt?.next ?? '/')
  }

  return Router().get(`${PATH}/start`, start).get(`${PATH}/callback`, finish)
}

/** The console link that asked for the sign-in. It can only be a path on this server. */
function nextPage({ query: { next } }: Request): string {
  const isPath = typeof next === 'string' && /^\/[a-z]/.test(next)
  return isPath && next.length <= LONGEST_LINK ? next : '/'
}

function refuse(response: Response, refusal: OidcRefusal): void {
  response.redirect(`/?refused=${refusal}`)
}
