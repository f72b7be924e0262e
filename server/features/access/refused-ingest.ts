import type { Request } from 'express'
import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import { refusalCodes } from '../../platform/http/errors.js'

// Fixed words, since a problem's own detail may quote what was sent.
const CAUSES: Record<string, string> = {
  signed_out: 'it had no secret key; send "Authorization: Bearer sk_…"',
  unknown_key: 'its secret key is unknown or revoked',
  public_key: 'it had a public key, and needs a secret key',
  forbidden: 'its sender lacks the ingest scope',
  too_large: 'its body is too large',
  invalid: 'its body is not valid',
}

/** Exporters drop what is refused without a word. Each cause is logged once a minute at most. */
export function refusedIngestWatcher({ clock, log }: Context) {
  const quietUntil = new Map<string, number>()

  return ({ res: response, route }: Request): void => {
    response?.once('finish', () => {
      const reason = refusalCodes.get(response)
      if (!reason) return
      const now = clock.now().getTime()
      if (now < (quietUntil.get(reason) ?? 0)) return
      quietUntil.set(reason, now + MINUTE_MS)
      const cause = CAUSES[reason] ?? reason.replaceAll('_', ' ')
      log.warn(
        { route: route?.path, status: response.statusCode, reason },
        `ingest was refused: ${cause}`,
      )
    })
  }
}
