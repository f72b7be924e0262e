import { setTimeout as pause } from 'node:timers/promises'
import { problem, unknownFieldsNote } from '../contract/common.js'
import { StartError } from '../platform/start-error.js'

const MOST_TRIES = 30

export interface ServerAccess {
  url?: string
  secretKey?: string
}

/** Calls a running server, waiting while it is busy. Any other refusal throws its reason. */
export async function callServer(
  method: string,
  path: string,
  body?: unknown,
  access: ServerAccess = {
    url: process.env.TELLBACK_URL,
    secretKey: process.env.TELLBACK_SECRET_KEY,
  },
): Promise<Response> {
  const base = (access.url || 'http://127.0.0.1:4380').replace(/\/+$/, '')
  if (!access.secretKey) {
    throw new StartError("Set TELLBACK_SECRET_KEY to a project's secret key. Make one in Settings.")
  }
  const request = {
    method,
    headers: { authorization: `Bearer ${access.secretKey}`, 'content-type': 'application/json' },
    body: body === undefined ? undefined : JSON.stringify(body),
  }
  for (let tries = 1; ; tries += 1) {
    const response = await fetch(`${base}${path}`, request).catch(() => {
      throw new StartError(`Cannot reach Tellback at ${base}. Start it, or set TELLBACK_URL.`)
    })
    if (response.ok) {
      if (body !== undefined) warnOfUnknown(await unknownFieldsOf(response))
      return response
    }
    const refusal = problem.safeParse(await response.json().catch(() => null)).data
    if (![429, 503].includes(response.status) || tries === MOST_TRIES) {
      throw new StartError(refusal?.detail ?? `${base} answered ${response.status}.`)
    }
    await pause(1000 * (Number(response.headers.get('retry-after')) || 1))
  }
}

async function unknownFieldsOf(response: Response): Promise<string[]> {
  if (!response.headers.get('content-type')?.startsWith('application/json')) return []
  const reply: unknown = await response
    .clone()
    .json()
    .catch(() => null)
  return unknownFieldsNote.safeParse(reply).data?.unknownFields ?? []
}

const warnedOf = new Set<string>()

/** Once for each field, however many batches hold it. */
function warnOfUnknown(fields: string[]): void {
  const fresh = fields.filter((field) => !warnedOf.has(field))
  if (fresh.length === 0) return
  for (const field of fresh) warnedOf.add(field)
  const names = fresh.map((field) => JSON.stringify(field)).join(', ')
  console.error(`These fields were not understood, and are not stored: ${names}`)
}
