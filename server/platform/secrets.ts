import { hkdfSync, randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import type { Config } from './config.js'
import { rebuildable } from './threads/threads.js'

export interface Secrets {
  /** A key for one purpose, such as `sign-in`, derived from the instance secret. */
  keyFor(purpose: string): Buffer
}

/** Call it once the database is open, so that the data directory exists and is locked. */
export function openSecrets(config: Config): Secrets {
  const secret =
    config.secret ?? storedSecret(config) ?? storeSecret(config, randomBytes(32).toString('hex'))
  return rebuildable(import.meta.url, secretsFrom, secret)
}

export function secretsFrom(secret: string): Secrets {
  const keys = new LRUCache<string, Buffer>({
    max: 1000,
    memoMethod: (purpose) => Buffer.from(hkdfSync('sha256', secret, 'tellback', purpose, 32)),
  })
  return { keyFor: (purpose) => keys.memo(purpose) }
}

const secretPath = (config: Config) => join(config.dataDir, 'secret')

/** The secret in the data directory, if it has one. */
export function storedSecret(config: Config): string | undefined {
  const path = secretPath(config)
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined
}

export function storeSecret(config: Config, secret: string): string {
  writeFileSync(secretPath(config), secret, { mode: 0o600, flush: true })
  return secret
}
