import type { Sql } from '../../platform/database/types.js'
import type { Candidate } from './candidate.js'
import { areAlike } from './fingerprint.js'

/** Groups start afresh this often, so that a failure that comes back is seen again. */
const ERA_MS = 30 * 86_400_000
const KEPT_ERAS = 3

interface Band {
  projectId: number
  era: number
  band: number
  groupKey: string
  signature: string
}

const slotOf = ({ projectId, era, band }: Omit<Band, 'groupKey' | 'signature'>) =>
  `${projectId} ${era} ${band}`

/** Each trace's group of near-duplicates, by trace key. A group is named after its first trace. */
export async function findGroups(sql: Sql, traces: Candidate[]): Promise<Map<string, string>> {
  const printed = traces.map(bandsOf).filter((bands) => bands.length > 0)
  const groups = new Map<string, string>()
  if (printed.length === 0) return groups

  const { rows } = await sql.query<Band>(
    `SELECT held.* FROM jsonb_to_recordset($1::jsonb) AS wanted("projectId" int, era int, band int),
       LATERAL (SELECT * FROM "GroupBand" WHERE (era, "projectId", band) =
                (wanted.era, wanted."projectId", wanted.band) LIMIT 1) held`,
    [JSON.stringify(printed.flat(), ['projectId', 'era', 'band'])],
  )
  const slots = new Map(rows.map((row) => [slotOf(row), row]))
  const added: Band[] = []
  for (const bands of printed) {
    const [own] = bands
    if (!own) continue
    const alike = bands
      .map((band) => slots.get(slotOf(band)))
      .find((held) => held && areAlike(held.signature, own.signature))
    groups.set(own.groupKey, (alike ?? own).groupKey)
    if (alike) continue
    for (const band of bands.filter((one) => !slots.has(slotOf(one)))) {
      slots.set(slotOf(band), band)
      added.push(band)
    }
  }
  await sql.query(
    `INSERT INTO "GroupBand" SELECT * FROM jsonb_populate_recordset(NULL::"GroupBand", $1::jsonb)
     ON CONFLICT DO NOTHING`,
    [JSON.stringify(added)],
  )
  return groups
}

function bandsOf({ traceKey, projectId, occurredAt, fingerprint: print }: Candidate): Band[] {
  if (!print) return []
  const era = Math.floor(occurredAt / ERA_MS)
  const { signature } = print
  return print.bands.map((band) => ({ projectId, era, band, groupKey: traceKey, signature }))
}

/** True while there are more to delete. */
export async function forgetOldGroups(sql: Sql, now: Date): Promise<boolean> {
  const { rowCount } = await sql.query(
    `DELETE FROM "GroupBand" WHERE ctid = ANY(ARRAY(
       SELECT ctid FROM "GroupBand" WHERE era < $1 LIMIT 10000))`,
    [Math.floor(now.getTime() / ERA_MS) - KEPT_ERAS],
  )
  return Boolean(rowCount)
}
