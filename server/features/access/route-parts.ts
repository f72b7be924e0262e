import * as z from 'zod'

/** No key may hand out access: it could give itself the scopes that it lacks. */
export const ADMIN = { role: 'admin' } as const
export const DONE = { ok: true } as const
export const byId = z.object({ id: z.uuid() })
