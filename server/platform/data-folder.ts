import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** Makes a folder that git ignores. One that already holds files may be the user's own project. */
export function makeDataFolder(directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 })
  if (readdirSync(directory).length === 0) writeFileSync(join(directory, '.gitignore'), '*\n')
}
