import { chmodSync, closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { makeDataFolder } from '../../data-folder.js'
import { StartError } from '../../start-error.js'

/**
 * Two engines on one directory silently lose each other's writes. The kernel holds this lock, so
 * it reaches across containers and ends with the process. Returns the function that releases it.
 */
export async function lockDataDir(dataDir: string): Promise<() => void> {
  // Loaded late, so that PostgreSQL works on platforms that the native addon does not cover.
  const { tryLock } = await import('fs-native-extensions')
  const descriptor = openLockFile(dataDir)
  if (!tryLock(descriptor)) {
    closeSync(descriptor)
    throw new StartError(
      `Another Tellback process is using ${dataDir}. Stop it, or choose another data directory. ` +
        'To run several processes on the same data, use PostgreSQL (DATABASE_URL).',
    )
  }
  return () => closeSync(descriptor)
}

function openLockFile(dataDir: string): number {
  try {
    makeDataFolder(dataDir)
    chmodSync(dataDir, 0o700)
    return openSync(join(dataDir, 'lock'), 'a', 0o600)
  } catch (error) {
    throw new StartError(`Cannot use ${dataDir} as the data directory: ${(error as Error).message}`)
  }
}
