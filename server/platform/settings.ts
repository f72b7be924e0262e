import { LRUCache } from 'lru-cache'
import type pg from 'pg'
import * as z from 'zod'
import type { Clock } from './clock.js'
import { inBatchTransaction } from './database/transaction.js'
import type { Sql } from './database/types.js'
import { refuseOverwrite } from './http/overwrite.js'
import { parseOrRefuse } from './http/problem.js'
import { route, type ProjectCaller, type ProjectRule, type Route } from './http/route.js'

/** How long another replica may still act on a setting's old value. */
const FRESH_MS = 2000

/** A feature's settings for a project. Every field has a default, and only changes are stored. */
export interface Section<Schema extends z.ZodObject = z.ZodObject> {
  name: string
  schema: Schema
}

/** Not cached. Inside a transaction, use this with the transaction's connection. */
export async function readSettings<Schema extends z.ZodObject>(
  sql: Sql,
  section: Section<Schema>,
  projectId: number,
): Promise<z.output<Schema>> {
  const { rows } = await sql.query<{ value: unknown }>(
    'SELECT value FROM "Setting" WHERE "projectId" = $1 AND section = $2',
    [projectId, section.name],
  )
  return section.schema.parse(rows[0]?.value ?? {})
}

type Change = Record<string, unknown>

export type Settings = ReturnType<typeof createSettings>

export function createSettings(pool: pg.Pool, clock: Clock) {
  const cache = new LRUCache<string, Promise<unknown>>({
    max: 10_000,
    ttl: FRESH_MS,
    ttlResolution: 0,
    perf: { now: () => clock.now().getTime() },
  })

  return {
    /** Cached, for the ingest path. Never call it inside a transaction. */
    get<Schema extends z.ZodObject>(section: Section<Schema>, projectId: number) {
      const key = `${projectId}:${section.name}`
      let values = cache.get(key)
      if (!values) {
        values = readSettings(pool, section, projectId)
        cache.set(key, values)
        values.catch(() => cache.delete(key))
      }
      return values as Promise<z.output<Schema>>
    },

    /** Not cached, so that an editor starts from what is stored. */
    read: (section: Section, projectId: number) => readSettings(pool, section, projectId),

    /** `check` sees the stored values, which nobody else can change meanwhile, and throws to refuse. */
    async change<Schema extends z.ZodObject>(
      section: Section<Schema>,
      projectId: number,
      edit: Change | ((current: z.output<Schema>) => Change),
      check?: (current: z.output<Schema>) => void,
    ): Promise<z.output<Schema>> {
      const saved = await inBatchTransaction(pool, async (sql) => {
        await sql.query(`SELECT pg_advisory_xact_lock(hashtext('settings'), $1)`, [projectId])
        const current = await readSettings(sql, section, projectId)
        check?.(current)
        const change = typeof edit === 'function' ? edit(current) : edit
        const valid = parseOrRefuse(section.schema.strict(), { ...current, ...change })
        const changed = Object.entries(valid).filter(([name]) => name in change)
        await sql.query(
          `INSERT INTO "Setting" AS setting ("projectId", section, value) VALUES ($1, $2, $3::jsonb)
         ON CONFLICT ("projectId", section) DO UPDATE SET value = setting.value || EXCLUDED.value`,
          [projectId, section.name, JSON.stringify(Object.fromEntries(changed))],
        )
        return readSettings(sql, section, projectId)
      })
      cache.delete(`${projectId}:${section.name}`)
      return saved
    },
  }
}

interface SettingsAccess {
  read: ProjectRule
  change: ProjectRule
  /** Throws to refuse a change for a reason that the schema cannot know. */
  vet?: (caller: ProjectCaller, change: Record<string, unknown>) => Promise<void>
  onChange?: (caller: ProjectCaller, fields: string[]) => Promise<void>
}

/** A setting's words may be personal, such as a number that masking leaves alone. */
function withoutWords(change: Record<string, unknown>) {
  const fields = Object.entries(change).map(([name, value]) => {
    const plain = typeof value === 'number' || typeof value === 'boolean'
    return [name, plain ? value : null] as const
  })
  return Object.fromEntries(fields)
}

/** `GET` and `PATCH /api/v1/settings/{name}`. */
export function settingsRoutes(
  settings: Settings,
  section: Section,
  access: SettingsAccess,
): Route[] {
  const path = `/api/v1/settings/${section.name}`
  return [
    route({
      method: 'get',
      path,
      summary: `Read the project's ${section.name} settings`,
      rule: access.read,
      reply: section.schema,
      handle: ({ caller }) => settings.read(section, caller.projectId),
    }),
    route({
      method: 'patch',
      path,
      summary: `Change some of the project's ${section.name} settings`,
      rule: access.change,
      body: z.record(z.string(), z.unknown()),
      takesWas: true,
      audit: ({ body }) => ({
        action: 'settings.change',
        subject: section.name,
        detail: withoutWords(body),
      }),
      reply: section.schema,
      async handle({ caller, body, was }) {
        await access.vet?.(caller, body)
        const values = await settings.change(section, caller.projectId, body, (current) =>
          refuseOverwrite(was, current, body),
        )
        await access.onChange?.(caller, Object.keys(body))
        return values
      },
    }),
  ]
}
