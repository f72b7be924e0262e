import type { ErrorRequestHandler, Request, Response } from 'express'
import type * as z from 'zod'
import type { Was } from '../../contract/common.js'
import type { Role, Scope } from '../../generated/prisma/enums.js'
import type { Deed } from '../audit.js'

/** Within a project: members with this role or a higher one, and secret keys with this scope. */
export interface ProjectRule {
  role?: Role
  scope?: Scope
  /** Admits viewers too, who oversee work that annotators are kept from seeing. */
  viewers?: boolean
  /** The secret key may also be the password of Basic authentication. */
  basic?: boolean
}

export const READ = { role: 'viewer', scope: 'read' } satisfies ProjectRule
export const OVERSEE = { role: 'lead', scope: 'read', viewers: true } satisfies ProjectRule
export const EXPORT = { role: 'lead', scope: 'read' } satisfies ProjectRule
export const REVIEW = { role: 'annotator', scope: 'manage' } satisfies ProjectRule
export const CURATE = { role: 'lead', scope: 'manage' } satisfies ProjectRule
export const ADMINISTER = { role: 'admin', scope: 'manage' } satisfies ProjectRule
/** For what no secret key may do, such as choosing where data is sent. */
export const SIGNED_IN_ADMIN = { role: 'admin' } satisfies ProjectRule

/** `open` routes check their own credential, such as a public key or a one-time link. */
export type Rule = ProjectRule | 'signed-in' | 'owner' | 'open'

export interface SignedInUser {
  id: string
  name: string
  email: string
  owner: boolean
}

export interface ProjectCaller {
  projectId: number
  /** Null for a secret key. */
  member: (SignedInUser & { role: Role }) | null
  /** Null for a member. */
  keyName: string | null
}

export type Caller<R extends Rule> = R extends ProjectRule
  ? ProjectCaller
  : R extends 'open'
    ? null
    : SignedInUser

/** Throws a 401 or 403 problem unless the request meets the rule. */
export type Guard = (request: Request, rule: Rule) => Promise<Caller<Rule>>

export interface Route<
  R extends Rule = Rule,
  Body extends z.ZodType = z.ZodType,
  Query extends z.ZodType = z.ZodType,
  Params extends z.ZodType = z.ZodType,
  Reply extends z.ZodType = z.ZodType,
> {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete'
  path: string
  summary: string
  rule: R
  body?: Body
  /** The body in full, where the handler checks parts of it one by one, or reads all of it itself. */
  wholeBody?: z.ZodType
  query?: Query
  params?: Params
  reply?: Reply
  /** The body may also hold `was`, which the handler must pass to `refuseOverwrite`. */
  takesWas?: boolean
  /** In bytes, after decompression. The default is 1 MiB. */
  bodyLimit?: number
  /** Whether background work gives way to it. By default it does if a person can call it signed in. */
  personWaits?: boolean
  /** For a protocol with an error format of its own. */
  onError?: ErrorRequestHandler
  /** What the project's audit log records when a call succeeds. */
  audit?(call: {
    body: z.output<Body>
    query: z.output<Query>
    params: z.output<Params>
    reply: z.output<Reply>
  }): Deed | undefined
  /** Returns the JSON reply, or writes to `response` itself. */
  handle(call: {
    caller: Caller<R>
    body: z.output<Body>
    query: z.output<Query>
    params: z.output<Params>
    was?: Was
    request: Request
    response: Response
  }): Promise<z.output<Reply>>
}

export function personWaitsOn({ personWaits, rule }: Route): boolean {
  return personWaits ?? (typeof rule === 'object' ? Boolean(rule.role) : rule !== 'open')
}

/** Infers a handler's types from its rule and schemas. */
export function route<
  R extends Rule,
  Body extends z.ZodType,
  Query extends z.ZodType,
  Params extends z.ZodType,
  Reply extends z.ZodType,
>(definition: Route<R, Body, Query, Params, Reply>): Route {
  return definition
}
