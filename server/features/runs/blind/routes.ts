import { blindChoice, blindComparison, blindQuery, nextPair } from '../../../contract/blind.js'
import { runParams } from '../../../contract/stored-runs.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { choose, readNext } from './choose.js'
import { startJudge, stopJudge } from './judge-pairs.js'
import { findMatch, type Match } from './pairs.js'
import { readWinRates } from './win-rates.js'

const path = '/api/v1/runs/:id/blind'
const twoRuns = { params: runParams, query: blindQuery }

interface Call {
  caller: { projectId: number }
  params: { id: number }
  query: { baseline: number }
}

export function blindRoutes(context: Context): Route[] {
  const matchOf = ({ caller, params, query }: Call) =>
    findMatch(context.db.prisma, caller.projectId, params.id, query.baseline)

  async function changeJudge(
    call: Call,
    change: (context: Context, match: Match) => Promise<void>,
  ) {
    const match = await matchOf(call)
    await change(context, match)
    context.realtime.changed(match.projectId, 'runs')
    return readWinRates(context, match)
  }

  return [
    route({
      method: 'get',
      path,
      summary: "Read a run's blind win rates against a baseline, by people and by the judge",
      rule: OVERSEE,
      ...twoRuns,
      reply: blindComparison,
      handle: async (call) => readWinRates(context, await matchOf(call)),
    }),
    route({
      method: 'get',
      path: `${path}/next`,
      summary: 'Read your next two answers to choose between, on shuffled sides',
      rule: CURATE,
      ...twoRuns,
      reply: nextPair,
      handle: async (call) => readNext(context, await matchOf(call), actorOf(call.caller)),
    }),
    route({
      method: 'put',
      path: `${path}/choices`,
      summary: 'Choose the better of two answers, or take the choice back',
      rule: CURATE,
      ...twoRuns,
      body: blindChoice,
      reply: nextPair,
      handle: async (call) => choose(context, await matchOf(call), actorOf(call.caller), call.body),
    }),
    route({
      method: 'post',
      path: `${path}/judge`,
      summary: 'Have the judge compare each two answers in both orders, in the background',
      rule: CURATE,
      ...twoRuns,
      reply: blindComparison,
      audit: ({ params, query }) => ({
        action: 'judge.compare',
        subject: `${query.baseline}, ${params.id}`,
      }),
      handle: (call) => changeJudge(call, startJudge),
    }),
    route({
      method: 'delete',
      path: `${path}/judge`,
      summary: 'Stop the judge. What it has decided stays',
      rule: CURATE,
      ...twoRuns,
      reply: blindComparison,
      handle: (call) => changeJudge(call, stopJudge),
    }),
  ]
}
