import * as z from 'zod'
import {
  calibrationRequest,
  judgeDetail,
  judgeDraft,
  judgeEdit,
  judgeList,
  judgeSwitch,
} from '../../../contract/judges.js'
import { actorOf } from '../../../platform/audit.js'
import type { Context } from '../../../platform/context.js'
import { ADMINISTER, CURATE, OVERSEE, route, type Route } from '../../../platform/http/route.js'
import { settingsRoutes } from '../../../platform/settings.js'
import { readToday } from './budget.js'
import { startCalibration } from './calibrate.js'
import { planDraws } from './draw.js'
import { addVersion, draftJudge, findJudge, listJudges, removeJudge } from './judges.js'
import { JUDGE_SETTINGS, readJudging } from './settings.js'
import { readJudge, viewJudge } from './view-judge.js'

const path = '/api/v1/judges/:id'
const params = z.object({ id: z.uuid() })

export function judgeRoutes(context: Context): Route[] {
  function changed(projectId: number, id: string) {
    context.realtime.changed(projectId, 'runs')
    return readJudge(context, projectId, id)
  }

  return [
    ...settingsRoutes(context.settings, JUDGE_SETTINGS, {
      read: OVERSEE,
      change: ADMINISTER,
      onChange: ({ projectId }) => planDraws(context, projectId),
    }),
    route({
      method: 'get',
      path: '/api/v1/judges',
      summary: "List the judges, with the day's use of the budget",
      rule: OVERSEE,
      reply: judgeList,
      async handle({ caller: { projectId } }) {
        const { model } = await readJudging(context, projectId)
        const stored = await listJudges(context, projectId)
        const judges = await Promise.all(stored.map((judge) => viewJudge(context, judge, model)))
        return { judges, model, today: await readToday(context, projectId) }
      },
    }),
    route({
      method: 'post',
      path: '/api/v1/judges',
      summary: "Draft a judge from a category's definition and train-split labels",
      rule: CURATE,
      body: judgeDraft,
      reply: judgeDetail,
      async handle({ caller, body }) {
        const id = await draftJudge(context, caller.projectId, { ...body, author: actorOf(caller) })
        return changed(caller.projectId, id)
      },
    }),
    route({
      method: 'get',
      path,
      summary: 'Read a judge, its versions, and where it disagrees with labels',
      rule: OVERSEE,
      params,
      reply: judgeDetail,
      handle: ({ caller, params }) => readJudge(context, caller.projectId, params.id),
    }),
    route({
      method: 'patch',
      path,
      summary: 'Turn live scoring by a judge on or off',
      rule: ADMINISTER,
      params,
      body: judgeSwitch,
      reply: judgeDetail,
      audit: ({ body, reply }) => ({ action: 'judge.switch', subject: reply.name, detail: body }),
      async handle({ caller: { projectId }, params, body }) {
        const { id } = await findJudge(context, projectId, params.id)
        await context.db.prisma.judge.update({ where: { id }, data: body })
        await planDraws(context, projectId)
        return changed(projectId, id)
      },
    }),
    route({
      method: 'delete',
      path,
      summary: "Remove a category's judge. Its scores stay",
      rule: CURATE,
      params,
      async handle({ caller: { projectId }, params }) {
        await removeJudge(context, await findJudge(context, projectId, params.id))
        await planDraws(context, projectId)
        context.realtime.changed(projectId, 'runs')
        return {}
      },
    }),
    route({
      method: 'post',
      path: `${path}/versions`,
      summary: 'Edit a judge, or draft it again, as a new version',
      rule: CURATE,
      params,
      body: judgeEdit,
      takesWas: true,
      reply: judgeDetail,
      async handle({ caller, params, body, was }) {
        const judge = await findJudge(context, caller.projectId, params.id)
        await addVersion(context, judge, { ...body, was, author: actorOf(caller) })
        return changed(caller.projectId, judge.id)
      },
    }),
    route({
      method: 'post',
      path: `${path}/calibration`,
      summary: 'Measure a judge against settled labels that it has not seen',
      rule: CURATE,
      params,
      body: calibrationRequest,
      reply: judgeDetail,
      audit: ({ reply }) => ({ action: 'judge.calibrate', subject: reply.name }),
      async handle({ caller: { projectId }, params, body }) {
        const judge = await findJudge(context, projectId, params.id)
        await startCalibration(context, judge, body.categoryId)
        return changed(projectId, judge.id)
      },
    }),
  ]
}
