import * as z from 'zod'
import { problem, unknownFieldsNote } from '../../contract/common.js'
import { batchReply, wholeFeedbackBatch } from '../../contract/events.js'
import type { Route, Rule } from '../http/route.js'

export type Described = Omit<Route, 'handle'> & { group: string }
export type RouteGroups = Record<string, Route[]>

/** Adds what runs outside the table. */
export function describedRoutes(groups: RouteGroups): Described[] {
  const feedback: Described = {
    group: 'Events',
    method: 'post',
    path: '/v1/feedback',
    summary: 'Store events from a browser, with the public key in the body',
    rule: 'open',
    body: wholeFeedbackBatch,
    reply: batchReply,
  }
  const listed = Object.entries(groups).flatMap(([group, routes]) =>
    routes.map((one) => ({ ...one, body: one.wholeBody ?? one.body, group })),
  )
  return [feedback, ...listed]
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, { io, unrepresentable: 'any' })
  return json
}

export function whoMayCall(rule: Rule): string {
  if (rule === 'open') return 'Needs no secret key and no sign-in.'
  if (rule === 'signed-in') return 'For anyone who is signed in.'
  if (rule === 'owner') return "For the instance's owner."
  const callers = [
    rule.scope && `a secret key with the ${rule.scope} scope`,
    rule.role && `a member with the ${rule.role} role or a higher one`,
  ]
  return `For ${callers.filter(Boolean).join(', or ')}.`
}

export const templateOf = (path: string) => path.replaceAll(/:(\w+)/g, '{$1}')

function parametersOf(schema: z.ZodType | undefined, place: 'path' | 'query') {
  const { properties = {}, required = [] } = schema ? jsonSchemaOf(schema, 'input') : {}
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: place === 'path' || required.includes(name),
    schema: property,
  }))
}

function securityOf(rule: Rule) {
  if (rule === 'open') return []
  if (typeof rule === 'string') return [{ session: [] }]
  return [...(rule.scope ? [{ secretKey: [] }] : []), ...(rule.role ? [{ session: [] }] : [])]
}

// A recursive schema refers to its own parts, so each one is a resource with an id of its own.
function contentOf(schema: z.ZodType, io: 'input' | 'output', id: string) {
  const json = jsonSchemaOf(schema, io)
  return {
    'application/json': {
      schema: json.$defs ? { $id: `urn:tellback:${id}:${io}`, ...json } : json,
    },
  }
}

const TAKES_WAS =
  ' The body may also hold `was`, the values that the edit started from. If one has changed, the reply is 409.'

function operationOf(route: Described) {
  const { group, method, path, summary, rule, body, query, params } = route
  const reply =
    body && route.reply instanceof z.ZodObject
      ? route.reply.safeExtend(unknownFieldsNote.shape)
      : route.reply
  const operationId = `${method}${path.replaceAll(/\W+/g, '_')}`
  return {
    operationId,
    tags: [group],
    summary,
    description: whoMayCall(rule) + (route.takesWas ? TAKES_WAS : ''),
    security: securityOf(rule),
    parameters: [...parametersOf(params, 'path'), ...parametersOf(query, 'query')],
    requestBody: body && { required: true, content: contentOf(body, 'input', operationId) },
    responses: {
      200: { description: 'Done', content: reply && contentOf(reply, 'output', operationId) },
      default: { $ref: '#/components/responses/Problem' },
    },
  }
}

export function openApiDocument(routes: Described[], version: string) {
  const paths: Record<string, object> = {}
  for (const one of routes) {
    const path = templateOf(one.path)
    paths[path] = { ...paths[path], [one.method]: operationOf(one) }
  }
  const problemContent = { 'application/problem+json': { schema: jsonSchemaOf(problem, 'output') } }
  return {
    openapi: '3.1.0',
    info: { title: 'Tellback', version },
    paths,
    components: {
      responses: { Problem: { description: 'RFC 9457 problem details', content: problemContent } },
      securitySchemes: {
        secretKey: { type: 'http', scheme: 'bearer' },
        session: {
          type: 'apiKey',
          in: 'header',
          name: 'x-tellback-project',
          description: "The project's id, sent with the console's sign-in cookie.",
        },
      },
    },
  }
}
