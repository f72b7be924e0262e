import type { Was } from '../../../contract/common.js'
import type { Price, PriceKey, PriceList } from '../../../contract/cost.js'
import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { lockEdits, refuseOverwrite } from '../../../platform/http/overwrite.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { readPrices } from './pricer.js'

const MOST_PRICES = 2000

const dayOf = (from: string | null) => (from ? Date.parse(from) / DAY_MS : 0)
const dateOf = (day: number) => (day ? new Date(day * DAY_MS).toISOString().slice(0, 10) : null)

export async function listPrices({ db }: Context, projectId: number): Promise<PriceList> {
  const prices = await readPrices(db.pool, projectId)
  return { prices: prices.map(({ day, ...price }) => ({ ...price, from: dateOf(day) })) }
}

/** Replaces the model's price of the same day, if it has one. */
export async function setPrice(
  { db }: Context,
  projectId: number,
  price: Price,
  was?: Was,
): Promise<void> {
  const { model, from, ...amounts } = price
  const key = { projectId, model, day: dayOf(from) }
  await db.prisma.$transaction(async (tx) => {
    await lockEdits(tx, 'prices', projectId)
    const where = { projectId_model_day: key }
    refuseOverwrite(was, await tx.modelPrice.findUnique({ where }), amounts)
    if ((await tx.modelPrice.count({ where: { projectId, NOT: key } })) >= MOST_PRICES) {
      throw new HttpProblem(409, 'too_many', `A project has at most ${MOST_PRICES} prices.`)
    }
    await tx.modelPrice.upsert({ where, create: { ...key, ...amounts }, update: amounts })
  })
}

export async function removePrice({ db }: Context, projectId: number, { model, from }: PriceKey) {
  const where = { projectId, model, day: dayOf(from) }
  const { count } = await db.prisma.modelPrice.deleteMany({ where })
  if (count === 0) throw new HttpProblem(404, 'not_found', 'The model has no price of that date.')
}
