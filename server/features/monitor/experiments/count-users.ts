import type { Sql } from '../../../platform/database/types.js'
import type { Fact, FactChange } from '../rollups/fact.js'
import { addSums, type Sums } from '../rollups/sums.js'
import { tagsIn, variantKeyOf } from './tags.js'
import {
  addFact,
  contributionOf,
  NO_USER,
  noTotals,
  tidied,
  type UserTotals,
} from './user-totals.js'

interface UserKey {
  variantKey: string
  userHash: string
}
type StoredUser = UserKey & { totals: string }
type UserChange = UserKey & { before: UserTotals | null; after: UserTotals | null }

const idOf = ({ variantKey, userHash }: UserKey) => variantKey + userHash
const columnsOf = (users: UserKey[]) => [
  users.map(({ variantKey }) => variantKey),
  users.map(({ userHash }) => userHash),
]

/**
 * Keeps each user's totals and each variant's sums in step with the facts. A tag counts whether or
 * not its experiment exists, so that what is taken back is always what was added.
 */
export async function countVariantUsers(sql: Sql, changes: FactChange[]): Promise<void> {
  const users = new Map<string, UserKey & { facts: [Fact, number][] }>()
  function note(fact: Fact | null, times: number) {
    if (!fact?.variant || fact.environment !== 'production') return
    for (const tag of tagsIn(fact.variant)) {
      const key = {
        variantKey: variantKeyOf(fact.projectId, tag),
        userHash: fact.userHash ?? NO_USER,
      }
      const user = users.get(idOf(key)) ?? { ...key, facts: [] }
      user.facts.push([fact, times])
      users.set(idOf(key), user)
    }
  }
  for (const { before, after } of changes) {
    note(before, -1)
    note(after, 1)
  }
  if (users.size === 0) return

  const { rows } = await sql.query<StoredUser>(
    `SELECT stored.* FROM unnest($1::uuid[], $2::text[]) AS wanted ("variantKey", "userHash")
     JOIN "VariantUser" stored USING ("variantKey", "userHash")`,
    columnsOf([...users.values()]),
  )
  const stored = new Map(
    rows.map((row): [string, UserTotals] => [idOf(row), JSON.parse(row.totals)]),
  )
  const changed = [...users].map(([id, { facts, ...key }]) => {
    const before = stored.get(id) ?? null
    const totals = before ? structuredClone(before) : noTotals()
    for (const [fact, times] of facts) addFact(totals, fact, times)
    return { ...key, before, after: tidied(totals) }
  })
  await saveUsers(sql, changed)
}

/** Also reaches totals whose traces have expired. The caller holds off the rollup job. */
export async function eraseVariantUser(sql: Sql, userHash: string): Promise<void> {
  const { rows } = await sql.query<StoredUser>(
    'SELECT * FROM "VariantUser" WHERE "userHash" = $1',
    [userHash],
  )
  const erased = rows.map(({ totals, ...key }) => ({
    ...key,
    before: JSON.parse(totals),
    after: null,
  }))
  if (erased.length > 0) await saveUsers(sql, erased)
}

async function saveUsers(sql: Sql, users: UserChange[]): Promise<void> {
  await sql.query(
    `WITH changed AS (
       SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[]) AS given ("variantKey", "userHash", totals)
     ), gone AS (
       DELETE FROM "VariantUser" WHERE ("variantKey", "userHash") IN (
         SELECT "variantKey", "userHash" FROM changed WHERE totals IS NULL)
     )
     INSERT INTO "VariantUser" ("variantKey", "userHash", totals)
     SELECT * FROM changed WHERE totals IS NOT NULL
     ON CONFLICT ("variantKey", "userHash") DO UPDATE SET totals = excluded.totals`,
    [...columnsOf(users), users.map(({ after }) => after && JSON.stringify(after))],
  )
  const variants = await readVariantSums(sql, [
    ...new Set(users.map(({ variantKey }) => variantKey)),
  ])
  for (const { variantKey, before, after } of users) {
    const sums = variants.get(variantKey) ?? {}
    if (before) addSums(sums, contributionOf(before), -1)
    if (after) addSums(sums, contributionOf(after))
    variants.set(variantKey, sums)
  }
  await sql.query(
    `INSERT INTO "VariantTotal" ("variantKey", sums) SELECT * FROM unnest($1::uuid[], $2::jsonb[])
     ON CONFLICT ("variantKey") DO UPDATE SET sums = excluded.sums`,
    [[...variants.keys()], [...variants.values()].map((sums) => JSON.stringify(sums))],
  )
}

export async function readVariantSums(sql: Sql, keys: string[]): Promise<Map<string, Sums>> {
  const { rows } = await sql.query<{ variantKey: string; sums: Sums }>(
    'SELECT * FROM "VariantTotal" WHERE "variantKey" = ANY($1::uuid[])',
    [keys],
  )
  return new Map(rows.map(({ variantKey, sums }) => [variantKey, sums]))
}
