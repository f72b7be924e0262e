import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { makeDataFolder } from '../platform/data-folder.js'
import { StartError } from '../platform/start-error.js'

const credentials = z.object({ publicKey: z.string(), secretKey: z.string(), password: z.string() })

const randomText = () => randomBytes(24).toString('base64url')

/** The demo's own directory. One that holds anything else is refused: it may be real data. */
export function openDemoFolder(directory: string) {
  const keysPath = join(directory, 'demo-keys.json')
  const seededPath = join(directory, 'demo-seeded')
  makeDataFolder(directory)
  if (!existsSync(keysPath)) {
    if (readdirSync(directory).some((name) => !name.startsWith('.'))) {
      throw new StartError(
        `${directory} holds something other than the demo. Give --data-dir an empty directory.`,
      )
    }
    const fresh = {
      publicKey: `pk_${randomText()}`,
      secretKey: `sk_${randomText()}`,
      password: randomText(),
    }
    writeFileSync(keysPath, JSON.stringify(fresh, null, 2), { mode: 0o600, flush: true })
  }
  return {
    ...credentials.parse(JSON.parse(readFileSync(keysPath, 'utf8'))),
    dataDir: join(directory, 'data'),
    isSeeded: () => existsSync(seededPath),
    markSeeded: () => writeFileSync(seededPath, ''),
  }
}
