import { costQuery, costReport, price, priceKey, priceList } from '../../../contract/cost.js'
import type { Context } from '../../../platform/context.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { listPrices, removePrice, setPrice } from './prices.js'
import { readCost } from './read-cost.js'

const PRICES = '/api/v1/monitor/prices'

export function costRoutes(context: Context): Route[] {
  function announce(projectId: number) {
    context.realtime.changed(projectId, 'monitor')
    return listPrices(context, projectId)
  }

  return [
    route({
      method: 'get',
      path: '/api/v1/monitor/cost',
      summary: 'Report cost and tokens by model, operation or segment',
      rule: OVERSEE,
      query: costQuery,
      reply: costReport,
      handle: ({ caller, query }) => readCost(context.db.pool, caller.projectId, query),
    }),
    route({
      method: 'get',
      path: PRICES,
      summary: 'List the prices of models',
      rule: OVERSEE,
      reply: priceList,
      handle: ({ caller }) => listPrices(context, caller.projectId),
    }),
    route({
      method: 'put',
      path: PRICES,
      summary: "Set a model's price from a day on",
      rule: CURATE,
      body: price,
      takesWas: true,
      reply: priceList,
      audit: ({ body: { model, ...fields } }) => ({
        action: 'price.set',
        subject: model,
        detail: Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
      }),
      async handle({ caller: { projectId }, body, was }) {
        await setPrice(context, projectId, body, was)
        return announce(projectId)
      },
    }),
    route({
      method: 'delete',
      path: PRICES,
      summary: "Remove one of a model's prices",
      rule: CURATE,
      query: priceKey,
      reply: priceList,
      audit: ({ query: { model, from } }) => ({
        action: 'price.remove',
        subject: model,
        detail: from ? { from } : undefined,
      }),
      async handle({ caller: { projectId }, query }) {
        await removePrice(context, projectId, query)
        return announce(projectId)
      },
    }),
  ]
}
