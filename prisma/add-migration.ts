import { mkdirSync, writeFileSync } from 'node:fs'
import { readMigrations } from '../server/platform/database/migrate.js'
import { missingSql } from './schema-diff.js'

const name = process.argv[2] ?? ''
if (!/^[a-z][a-z0-9_]*$/.test(name)) {
  console.error('Give a name of lower-case letters, digits and _: npm run schema:migrate -- NAME')
  process.exit(1)
}

const migrations = readMigrations()
const missing = await missingSql(migrations.map(({ sql }) => sql))
const last = Math.max(...migrations.map((migration) => Number.parseInt(migration.name)))
const folder = `prisma/migrations/${String(last + 1).padStart(4, '0')}_${name}`
mkdirSync(folder)
writeFileSync(`${folder}/migration.sql`, missing ?? '')

await import('./generate.js')
const advice = missing
  ? 'Add the SQL that moves existing data.'
  : 'It is empty, because the schema has not changed. Write its SQL, or delete it.'
console.log(`Wrote ${folder}/migration.sql. ${advice}`)
