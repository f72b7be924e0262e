import * as z from 'zod'
import type { Was } from '../../contract/common.js'
import type { ModelEndpoint, ModelEndpointInput } from '../../contract/model.js'
import type { Context } from '../context.js'
import { openCredential, sealCredential } from '../credentials.js'
import { refuseOverwrite } from '../http/overwrite.js'
import { HttpProblem } from '../http/problem.js'
import { readSettings } from '../settings.js'

const SECTION = {
  name: 'model',
  schema: z.object({
    baseUrl: z.string().default(''),
    model: z.string().default(''),
    sealedKey: z.string().default(''),
  }),
}

// Not cached: once an admin removes the endpoint, no replica may send anything to it.
const stored = ({ db }: Context, projectId: number) => readSettings(db.pool, SECTION, projectId)

export async function describeEndpoint(
  context: Context,
  projectId: number,
): Promise<ModelEndpoint> {
  const { baseUrl, model, sealedKey } = await stored(context, projectId)
  return { baseUrl, model, hasKey: sealedKey !== '' }
}

export async function saveEndpoint(
  context: Context,
  projectId: number,
  { baseUrl, model, key }: ModelEndpointInput,
  was?: Was,
): Promise<void> {
  // A refusal shows the fields that it names, so the key is left out.
  const check = (current: { baseUrl: string; model: string }) =>
    refuseOverwrite(was, { baseUrl: current.baseUrl, model: current.model })
  const before = await stored(context, projectId)
  check(before)
  if (key === undefined && before.sealedKey && before.baseUrl !== baseUrl) {
    const detail = 'The stored key is not sent to a new address. Enter the key for this one.'
    throw new HttpProblem(400, 'key_required', detail)
  }
  const sealed =
    key && (await sealCredential(context.secrets, { projectId, address: baseUrl }, key))
  const change = { baseUrl, model, ...(sealed !== undefined && { sealedKey: sealed }) }
  await context.settings.change(SECTION, projectId, change, check)
}

export async function removeEndpoint({ settings }: Context, projectId: number): Promise<void> {
  await settings.change(SECTION, projectId, SECTION.schema.parse({}))
}

export function noModel(): HttpProblem {
  return new HttpProblem(409, 'no_model', 'No model is set. An admin can set one in Settings.')
}

export async function openEndpoint(context: Context, projectId: number) {
  const { baseUrl, model, sealedKey } = await stored(context, projectId)
  if (!baseUrl) throw noModel()
  const use = { projectId, address: baseUrl }
  const key = sealedKey && (await openCredential(context.secrets, use, sealedKey))
  return { baseUrl, model, key }
}
