import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The build's folder. The package's own name resolves to its root from the source and the build alike. */
export const DIST = join(fileURLToPath(import.meta.resolve('tellback/package.json')), '../dist')
