import * as z from 'zod'
import { judgmentPage, judgmentQuery } from '../../contract/judgments.js'
import { annotator } from '../../contract/queue.js'
import {
  label,
  labelInput,
  labelPage,
  labelQuery,
  labelsTogether,
  disagreementPage,
  disagreementQuery,
  unsettleRequest,
  noteList,
  revisionList,
  settleRequest,
  undoReply,
  undoRequest,
  progressQuery,
  progressReply,
  togetherReply,
} from '../../contract/labels.js'
import type { Context } from '../../platform/context.js'
import { settingsRoutes } from '../../platform/settings.js'
import {
  OVERSEE,
  CURATE,
  READ,
  REVIEW,
  route,
  type ProjectCaller,
  type Route,
} from '../../platform/http/route.js'
import { workerOf } from '../queue/index.js'
import { listDisagreements, settleLabel, unsettle } from './disagreements.js'
import { listJudgments } from './judgment/list-judgments.js'
import { labelTogether } from './label-together.js'
import { listLabels, listRevisions, recentNotes, type Reader } from './list-labels.js'
import { saveLabel } from './save-label.js'
import { endNeedlessWaits, REVIEW_SETTINGS } from './second-opinions.js'
import { undoLabel } from './undo-label.js'

const asAnnotator = z.object({ annotator })

function readerOf({ projectId, member }: ProjectCaller, named?: string): Reader {
  return { projectId, annotator: member?.email ?? named }
}

export function labelRoutes(context: Context): Route[] {
  const { prisma } = context.db
  return [
    ...settingsRoutes(context.settings, REVIEW_SETTINGS, {
      read: READ,
      change: CURATE,
      async onChange({ projectId }, fields) {
        if (fields.includes('secondShare')) await endNeedlessWaits(context, projectId)
      },
    }),
    route({
      method: 'get',
      path: '/api/v1/judgments',
      summary: 'List what the team holds about each labelled trace, newest first',
      rule: READ,
      query: judgmentQuery,
      reply: judgmentPage,
      handle: ({ caller, query }) => listJudgments(prisma, caller.projectId, query),
    }),
    route({
      method: 'post',
      path: '/api/v1/labels/undo',
      summary: 'Go back one revision, or withdraw a first label',
      rule: REVIEW,
      body: undoRequest,
      reply: undoReply,
      handle: async ({ caller, body }) => ({
        label: await undoLabel(context, workerOf(caller, body.annotator), body.traceId),
      }),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels/:id/revisions',
      summary: "List a label's revisions, newest first",
      rule: READ,
      params: z.object({ id: z.coerce.number().pipe(z.int32()) }),
      query: asAnnotator,
      reply: revisionList,
      handle: async ({ caller, params, query }) => ({
        revisions: await listRevisions(prisma, readerOf(caller, query.annotator), params.id),
      }),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels/notes',
      summary: 'List recent notes, to complete a new one from',
      rule: READ,
      query: asAnnotator,
      reply: noteList,
      handle: async ({ caller, query }) => ({
        notes: await recentNotes(prisma, readerOf(caller, query.annotator)),
      }),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels/disagreements',
      summary: 'List the traces whose labels disagree',
      rule: OVERSEE,
      query: disagreementQuery,
      reply: disagreementPage,
      handle: ({ caller, query }) => listDisagreements(prisma, caller.projectId, query),
    }),
    route({
      method: 'post',
      path: '/api/v1/labels/settle',
      summary: 'Choose the label that counts for a trace',
      rule: CURATE,
      body: settleRequest,
      reply: label,
      handle: ({ caller, body }) =>
        settleLabel(context, workerOf(caller, body.annotator ?? 'api'), body),
    }),
    route({
      method: 'post',
      path: '/api/v1/labels/unsettle',
      summary: "Undo a lead's settlement",
      rule: CURATE,
      body: unsettleRequest,
      handle: ({ caller, body }) => unsettle(context, caller.projectId, body),
    }),
    route({
      method: 'post',
      path: '/api/v1/labels',
      summary: 'Label a trace; the same annotator again revises',
      rule: REVIEW,
      body: labelInput,
      reply: label,
      handle: ({ caller, body }) => saveLabel(context, workerOf(caller, body.annotator), body),
    }),
    route({
      method: 'post',
      path: '/api/v1/labels/together',
      summary: 'Give the same label to those of several traces that the annotator could be served',
      rule: REVIEW,
      body: labelsTogether,
      reply: togetherReply,
      handle: ({ caller, body }) => labelTogether(context, workerOf(caller, body.annotator), body),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels',
      summary: 'List labels, newest first',
      rule: READ,
      query: labelQuery,
      reply: labelPage,
      handle: ({ caller, query }) => listLabels(prisma, readerOf(caller, query.annotator), query),
    }),
    route({
      method: 'get',
      path: '/api/v1/labels/progress',
      summary: "Count an annotator's labels since a time",
      rule: READ,
      query: progressQuery,
      reply: progressReply,
      async handle({ caller, query }) {
        const where = {
          ...workerOf(caller, query.annotator),
          withdrawn: false,
          createdAt: { gte: query.since },
        }
        return { labelled: await prisma.label.count({ where }) }
      },
    }),
  ]
}
