import { readMigrations } from '../server/platform/database/migrate.js'
import { missingSql } from './schema-diff.js'

/** Users' databases hold these checksums, and refuse a build whose migration differs by a byte. */
const released = {
  '0001_init': '5a64c24c6ea66383999b6d0fd0787fb5995e0b38476f85704fb1d3274074bc70',
}

const migrations = readMigrations()
for (const [name, checksum] of Object.entries(released)) {
  if (migrations.find((migration) => migration.name === name)?.checksum === checksum) continue
  console.error(`The released migration ${name} has changed. Put it back, and add a new one.`)
  process.exit(1)
}

const missing = await missingSql(migrations.map(({ sql }) => sql))
if (missing === null) {
  console.log('The migrations match schema.prisma.')
} else {
  console.error('The migrations differ from schema.prisma. Run: npm run schema:migrate -- NAME')
  console.error(`\n${missing}`)
  process.exitCode = 1
}
