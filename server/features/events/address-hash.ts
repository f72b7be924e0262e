import { createHmac } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { DAY_MS } from '../../platform/clock.js'
import type { Context } from '../../platform/context.js'

/** Tells one sender's events from another's for a day, and links nothing across days. */
export function addressHasher({ secrets, clock }: Context): (address: string) => string {
  const key = secrets.keyFor('address-hash')
  const hashes = new LRUCache<string, string>({
    max: 10_000,
    memoMethod: (salted) => createHmac('sha256', key).update(salted).digest('hex').slice(0, 16),
  })
  return (address) => hashes.memo(`${Math.floor(clock.now().getTime() / DAY_MS)}:${address}`)
}
