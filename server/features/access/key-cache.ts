import { LRUCache } from 'lru-cache'
import { MINUTE_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'
import { hashToken } from './tokens.js'

/** How long a replica that missed the news may still honour a revoked key or a removed origin. */
const FRESH_MS = 5000
const LAST_USE_MS = MINUTE_MS

export type KeyCache = ReturnType<typeof createKeyCache>

export function createKeyCache({ db, clock, log, realtime }: Context) {
  // It holds promises, so that concurrent misses share one query.
  const lookups = new LRUCache<string, ReturnType<typeof read>>({
    max: 10_000,
    ttl: FRESH_MS,
    ttlResolution: 0,
    perf: { now: () => clock.now().getTime() },
  })

  async function read(hash: string) {
    const project = { select: { id: true, origins: true } }
    try {
      return await db.prisma.apiKey.findUnique({
        where: { hash },
        select: { id: true, endsAt: true, kind: true, name: true, scopes: true, project },
      })
    } catch (error) {
      lookups.delete(hash)
      throw error
    }
  }

  function lookUp(key: string) {
    const hash = hashToken(key)
    const cached = lookups.get(hash)
    if (cached) return cached
    const lookup = read(hash)
    lookups.set(hash, lookup)
    return lookup
  }

  const notedAt = new LRUCache<string, number>({ max: 10_000 })

  // Nothing waits for the write.
  function noteUse(id: string, now: Date): void {
    if (now.getTime() - (notedAt.get(id) ?? 0) < LAST_USE_MS) return
    notedAt.set(id, now.getTime())
    db.prisma.apiKey
      .updateMany({ where: { id }, data: { lastUsedAt: now } })
      .catch((error: unknown) => log.warn({ err: error }, "a key's last use was not recorded"))
  }

  async function find(text: string) {
    const key = await lookUp(text)
    const now = clock.now()
    if (!key || (key.endsAt && key.endsAt <= now)) return null
    noteUse(key.id, now)
    return key
  }

  /** On every replica. */
  function clear(): void {
    lookups.clear()
    realtime.announceKeysChanged()
  }

  realtime.onKeysChanged(() => lookups.clear())
  return { find, clear }
}
