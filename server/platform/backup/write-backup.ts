import { createHash } from 'node:crypto'
import type { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { constants, createGzip } from 'node:zlib'
import type { Config } from '../config.js'
import { readApplied } from '../database/migrate.js'
import { requireStoredSecret } from '../secret-fingerprint.js'
import { readSequences } from './catalogue.js'
import { FORMAT, FORMAT_VERSION, toLine, type Counts, type Entry } from './format.js'
import { describeSecret } from './instance-secret.js'
import type { Snapshot } from './snapshot.js'

/** Streams a snapshot, and closes it. */
export async function writeBackup(snapshot: Snapshot, config: Config, now: Date, output: Writable) {
  try {
    const gzip = createGzip({ level: constants.Z_BEST_SPEED })
    await pipeline(sealedLines(snapshot, config, now), gzip, output)
  } finally {
    await snapshot.close()
  }
}

async function* sealedLines(snapshot: Snapshot, config: Config, now: Date) {
  const { sql, tables } = snapshot
  const digest = createHash('sha256')
  function digested(entry: Entry): string {
    const text = toLine(entry)
    digest.update(text)
    return text
  }

  const applied = await readApplied(sql)
  const secret = describeSecret(config)
  await requireStoredSecret(sql, config)
  yield digested({
    format: FORMAT,
    version: FORMAT_VERSION,
    createdAt: now.toISOString(),
    migrations: applied.map(({ name }) => name),
    ...secret,
  })
  const counts: Counts = {}
  for (const table of tables) {
    yield digested({ table: table.name, columns: table.columns.map(({ name }) => name) })
    let count = 0
    for await (const rows of snapshot.pagesOf(table)) {
      count += rows.length
      if (rows.length > 0) yield rows.map(digested).join('')
    }
    counts[table.name] = count
  }
  // Sequences ignore the snapshot. Read last, they are past every id in it.
  yield digested({ sequences: await readSequences(sql) })
  yield toLine({ counts, sha256: digest.digest('hex') })
}
