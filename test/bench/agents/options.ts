import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import * as z from 'zod'
import { DIALECTS } from '../agent-dialects.js'
import { LOADS } from './loads.js'

const count = z.coerce.number().int().positive()
const listOf = (item, fallback) =>
  z
    .string()
    .transform((text) => text.split(','))
    .pipe(item.array())
    .default(fallback)
const someOf = (names, fallback = names) => listOf(z.enum(names), fallback)

const PARTS = ['ingest', 'review', 'soak', 'replicas', 'long']
const postgresqlUrl = process.env.TEST_DATABASE_URL

const flags = z.object({
  traces: count.min(200).default(10_000),
  engine: someOf(['embedded', 'postgresql'], postgresqlUrl ? undefined : ['embedded']).refine(
    (names) => postgresqlUrl || !names.includes('postgresql'),
    'Set TEST_DATABASE_URL to measure PostgreSQL',
  ),
  parts: someOf(PARTS, ['ingest', 'review', 'replicas', 'long']),
  dialects: someOf(Object.keys(DIALECTS)),
  beside: someOf(Object.keys(LOADS)),
  seconds: count.default(15),
  calls: listOf(count, [100, 1000]),
  minutes: z.coerce.number().positive().optional(),
  against: z
    .string()
    .refine(
      (folder) => existsSync(join(folder, 'dist/server/main.js')),
      'Build that checkout first',
    )
    .optional(),
  'against-traces': count.min(200).optional(),
  'against-parts': someOf(PARTS, ['ingest']),
})
const chatsFile = z.string('Name a file of chats').refine(existsSync, 'There is no such file')

export function readOptions(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: Object.fromEntries(Object.keys(flags.shape).map((name) => [name, { type: 'string' }])),
  })
  const read = flags.extend({ chats: chatsFile }).safeParse({ ...values, chats: positionals[0] })
  if (!read.success) {
    console.error(z.prettifyError(read.error))
    process.exit(2)
  }
  const { data } = read
  return {
    ...data,
    parts: data.minutes ? [...data.parts, 'soak'] : data.parts,
    minutes: data.minutes ?? 10,
    engines: data.engine.map((name) => ({ name, url: name === 'embedded' ? '' : postgresqlUrl })),
    against: data.against && {
      checkout: data.against,
      traces: data['against-traces'] ?? data.traces,
      parts: data['against-parts'],
    },
  }
}
