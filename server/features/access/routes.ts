import * as contract from '../../contract/access.js'
import type { Context } from '../../platform/context.js'
import { ADMINISTER, route, type Route } from '../../platform/http/route.js'
import { acceptLink } from './accept-link.js'
import type { KeyCache } from './key-cache.js'
import { keyRoutes } from './key-routes.js'
import { describeLink, openLink } from './links.js'
import { changeProject, createProject, projectsOf, readProject } from './projects.js'
import { requireSameOrigin } from './same-origin.js'
import type { Sessions } from './sessions.js'
import { teamRoutes } from './team-routes.js'

export function accessRoutes(context: Context, keys: KeyCache, sessions: Sessions): Route[] {
  return [
    ...sessionRoutes(context, sessions),
    ...projectRoutes(context, keys),
    ...keyRoutes(context, keys),
    ...teamRoutes(context),
  ]
}

function sessionRoutes(context: Context, sessions: Sessions): Route[] {
  const { config, clock, db } = context
  return [
    route({
      method: 'get',
      path: '/api/v1/me',
      summary: 'Read the signed-in user and their projects',
      rule: 'signed-in',
      reply: contract.me,
      handle: async ({ caller }) => ({
        user: caller,
        projects: await projectsOf(db.prisma, caller.id),
      }),
    }),
    route({
      method: 'post',
      path: '/api/v1/links/inspect',
      summary: 'Read what a one-time link offers, without using it',
      rule: 'open',
      body: contract.linkToken,
      reply: contract.linkView,
      handle: async ({ body }) =>
        describeLink(db.prisma, await openLink(db.prisma, body.token, clock.now())),
    }),
    route({
      method: 'post',
      path: '/api/v1/links/accept',
      summary: 'Use a setup, invitation or sign-in link',
      rule: 'open',
      body: contract.linkAcceptance,
      reply: contract.acceptedLink,
      async handle({ body, request, response }) {
        requireSameOrigin(config, request.headers)
        const signedIn = await sessions.userOf(request.headers)
        const { userId, projectId } = await acceptLink(context, body, signedIn)
        if (userId !== signedIn?.id) await sessions.signInAs(userId, response)
        return { projectId }
      },
    }),
  ]
}

function projectRoutes({ db, clock }: Context, keys: KeyCache): Route[] {
  return [
    route({
      method: 'post',
      path: '/api/v1/projects',
      summary: 'Make a project',
      rule: 'owner',
      body: contract.newProject,
      reply: contract.project,
      handle: ({ caller, body }) =>
        db.prisma.$transaction((tx) =>
          createProject(tx, { name: body.name, adminId: caller.id }, clock.now()),
        ),
    }),
    route({
      method: 'get',
      path: '/api/v1/project',
      summary: "Read the project's name and allowed origins",
      rule: ADMINISTER,
      reply: contract.project,
      handle: ({ caller }) => readProject(db.prisma, caller.projectId),
    }),
    route({
      method: 'patch',
      path: '/api/v1/project',
      summary: 'Rename the project or set its allowed origins',
      rule: ADMINISTER,
      body: contract.projectChange,
      takesWas: true,
      audit: ({ reply: { name, origins }, body }) =>
        body.origins
          ? { action: 'project.origins', subject: name, detail: { origins: origins.join(' ') } }
          : body.name
            ? { action: 'project.rename', subject: name }
            : undefined,
      reply: contract.project,
      handle: ({ caller, body, was }) =>
        db.prisma
          .$transaction((tx) => changeProject(tx, caller.projectId, body, was))
          .finally(keys.clear),
    }),
  ]
}
