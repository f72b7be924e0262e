import type { Sql } from '../../../platform/database/types.js'
import type { Pricer } from '../cost/pricer.js'
import type { Moments } from './inference.js'
import { answerWeightOf, NO_USER, type UserTotals } from './user-totals.js'

const USERS_PRICED = 2000
/** Past this, those who are left cannot stand for the variant. */
const MOST_UNKNOWN = 0.1

/**
 * Cost per answer has no running sums, because prices can be entered afterwards. Users are read in
 * the order of their keyed hash, so those within the limit are a random sample.
 */
export async function readUserCosts(sql: Sql, variantKey: string, price: Pricer) {
  const { rows } = await sql.query<{ totals: string }>(
    `SELECT totals FROM "VariantUser" WHERE "variantKey" = $1 AND "userHash" > $2
     ORDER BY "userHash" LIMIT $3`,
    [variantKey, NO_USER, USERS_PRICED],
  )
  const known: Moments = { users: 0, sum: 0, squares: 0 }
  let unknownUsers = 0
  for (const row of rows) {
    const totals: UserTotals = JSON.parse(row.totals)
    const answers = answerWeightOf(totals)
    if (answers === 0) continue
    const bills = Object.entries(totals.usage).map(([day, usage]) => price(Number(day) * 24, usage))
    // An estimate's error would pass for a difference between the variants.
    if (bills.some(({ unknownCalls, estimatedCalls }) => unknownCalls + estimatedCalls > 0)) {
      unknownUsers++
      continue
    }
    const cost = bills.reduce((sum, bill) => sum + bill.cost, 0) / answers
    known.users++
    known.sum += cost
    known.squares += cost ** 2
  }
  const isUnknown = unknownUsers > MOST_UNKNOWN * (known.users + unknownUsers)
  return { ...(isUnknown ? { users: 0, sum: 0, squares: 0 } : known), unknownUsers }
}
