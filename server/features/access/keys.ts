import type { ApiKey, CreatedKey, NewKey } from '../../contract/access.js'
import type { ApiKey as KeyRow } from '../../generated/prisma/client.js'
import { HOUR_MS } from '../../platform/clock.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { hashToken, randomToken } from './tokens.js'

const PREFIXES = { public: 'pk_', secret: 'sk_' }

/** `key` is given only when the operator chose it, for an unattended first start. */
export async function createKey(
  models: Models,
  projectId: number,
  { kind, name, scopes, key = PREFIXES[kind] + randomToken() }: NewKey & { key?: string },
  now: Date,
): Promise<CreatedKey> {
  const shown =
    kind === 'public'
      ? { display: key, scopes: [] }
      : { display: endsOf(key), scopes: [...new Set(scopes)] }
  const row = await models.apiKey.create({
    data: { projectId, kind, name, hash: hashToken(key), createdAt: now, ...shown },
  })
  return { ...presentKey(row), key }
}

export async function listKeys(models: Models, projectId: number, now: Date): Promise<ApiKey[]> {
  const rows = await models.apiKey.findMany({
    where: { projectId, OR: [{ endsAt: null }, { endsAt: { gt: now } }] },
    orderBy: [{ kind: 'asc' }, { createdAt: 'asc' }],
  })
  return rows.map(presentKey)
}

export async function revokeKey(models: Models, projectId: number, id: string): Promise<ApiKey> {
  const key = await requireKey(models, projectId, id)
  await models.apiKey.deleteMany({ where: { id } })
  return presentKey(key)
}

/** Makes a key like the old one, which ends after the overlap. */
export async function rotateKey(
  tx: Models,
  { projectId, id, overlapHours }: { projectId: number; id: string; overlapHours: number },
  now: Date,
): Promise<CreatedKey> {
  const { kind, name, scopes } = await requireKey(tx, projectId, id)
  const where = { id, endsAt: null }
  const endsAt = new Date(now.getTime() + overlapHours * HOUR_MS)
  const { count } = await (overlapHours === 0
    ? tx.apiKey.deleteMany({ where })
    : tx.apiKey.updateMany({ where, data: { endsAt } }))
  if (count === 0) {
    throw new HttpProblem(
      409,
      'already_rotated',
      'This key was already rotated. Revoke it to end it now.',
    )
  }
  return createKey(tx, projectId, { kind, name, scopes }, now)
}

async function requireKey(models: Models, projectId: number, id: string): Promise<KeyRow> {
  const key = await models.apiKey.findFirst({ where: { id, projectId } })
  if (!key) throw new HttpProblem(404, 'not_found', 'This project has no such key.')
  return key
}

// The ends of a short key would give most of it away.
function endsOf(key: string): string {
  return key.length >= 24 ? `${key.slice(0, 3)}••••${key.slice(-4)}` : '••••••••'
}

function presentKey({ id, kind, name, display, scopes, ...times }: KeyRow): ApiKey {
  return {
    id,
    kind,
    name,
    display,
    scopes,
    createdAt: times.createdAt.toISOString(),
    lastUsedAt: times.lastUsedAt?.toISOString() ?? null,
    endsAt: times.endsAt?.toISOString() ?? null,
  }
}
