import { namedDataset } from '../../../contract/datasets.js'
import { backfillRequest } from '../../../contract/langfuse.js'
import { DAY_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { HttpProblem } from '../../../platform/http/problem.js'
import { ADMINISTER, CURATE, route, type Route } from '../../../platform/http/route.js'
import { isConnected, LANGFUSE_SETTINGS } from '../connection.js'
import { ask, type Wish } from './entries.js'
import { windowWish } from './schedule.js'

export function pullRoutes({ db, clock, settings }: Context): Route[] {
  async function askIfConnected(projectId: number, wishes: Wish[]): Promise<void> {
    if (!(await isConnected(db.pool, projectId))) {
      throw new HttpProblem(409, 'langfuse_not_connected', 'Connect Langfuse in Settings first.')
    }
    await ask(db.pool, wishes, clock.now())
  }

  return [
    route({
      method: 'post',
      path: '/api/v1/langfuse/backfill',
      summary: "Bring in Langfuse's traces of the past days, and their scores if those are chosen",
      rule: ADMINISTER,
      body: backfillRequest,
      audit: ({ body }) => ({ action: 'langfuse.backfill', subject: 'langfuse', detail: body }),
      async handle({ caller: { projectId }, body: { days } }) {
        const { importScores } = await settings.get(LANGFUSE_SETTINGS, projectId)
        const now = clock.now().getTime()
        const kinds = importScores ? ['follow-traces', 'fetch-scores'] : ['follow-traces']
        const wishes = kinds.map((kind) => ({
          ...windowWish(projectId, kind, now - days * DAY_MS, now),
          key: `backfill:${days}`,
        }))
        await askIfConnected(projectId, wishes)
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/langfuse/datasets/import',
      summary: 'Bring in a Langfuse dataset, as the dataset of the same name',
      rule: CURATE,
      body: namedDataset,
      audit: ({ body }) => ({ action: 'langfuse.import', subject: body.name }),
      handle: ({ caller: { projectId }, body: { name } }) =>
        askIfConnected(projectId, [
          { projectId, kind: 'fetch-dataset', key: name, payload: { name }, urgency: 'person' },
        ]),
    }),
  ]
}
