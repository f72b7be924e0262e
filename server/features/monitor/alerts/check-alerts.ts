import { HOUR_MS } from '../../../platform/clock.js'
import type { Context } from '../../../platform/context.js'
import { inBatchTransaction } from '../../../platform/database/transaction.js'
import type { Sql } from '../../../platform/database/types.js'
import { readSettings } from '../../../platform/settings.js'
import { PRODUCTION } from '../../traces/index.js'
import { consultCanary, type Consultation } from '../canary/read-change.js'
import { explainChange } from '../explain/explain-change.js'
import { readOngoingCauses, symptomOf, timeOf } from './causes.js'
import { detect, type Cause } from './detector/detect.js'
import { DAY, USUAL_DAYS } from './detector/find-changes.js'
import { historyReader, readCells, WATCHED_RATES } from './read-history.js'
import { ALERT_SETTINGS } from './settings.js'
import { queueAnnouncement } from './webhook/deliver.js'

interface Check extends Consultation {
  /** Since the epoch. The hours before it are looked at. */
  hour: number
}

const symptomsOf = ({ changes }: Cause) => JSON.stringify(changes.map(symptomOf))

/** One replica gets each hour. An hour that is cut short lies within the next one's windows. */
async function claim(sql: Sql, { projectId, hour }: Check): Promise<boolean> {
  const { rows } = await sql.query(
    `INSERT INTO "AlertCheck" AS latest ("projectId", hour) VALUES ($1, $2)
     ON CONFLICT ("projectId") DO UPDATE SET hour = $2 WHERE latest.hour < $2 RETURNING hour`,
    [projectId, hour],
  )
  return rows.length > 0
}

async function holdClaim(sql: Sql, { projectId, hour }: Check): Promise<boolean> {
  const { rows } = await sql.query(
    'SELECT FROM "AlertCheck" WHERE "projectId" = $1 AND hour = $2 FOR UPDATE',
    [projectId, hour],
  )
  return rows.length > 0
}

async function explainCauses(context: Context, check: Check, causes: Cause[]) {
  if (causes.length === 0) return []
  const readCanary = await consultCanary(context, check)
  const explanations: unknown[] = []
  for (const { changes } of causes) {
    const [{ watched, cell, from, to }] = changes
    const periods = {
      environment: PRODUCTION,
      before: { from: (from - USUAL_DAYS * DAY) * HOUR_MS, to: from * HOUR_MS },
      after: { from: from * HOUR_MS, to: to * HOUR_MS },
    }
    const explanation = await explainChange(context.db.pool, check.projectId, {
      ...periods,
      signal: watched.metric,
      segments: cell,
      language: 'en',
      verifiedOnly: true,
      canary: await readCanary(periods),
    })
    explanations.push(explanation)
  }
  return explanations
}

/** Looks at a project's rates, unless that hour has been looked at, and opens incidents. */
export async function checkAlerts(context: Context, check: Check): Promise<void> {
  const { pool, prisma } = context.db
  const { projectId, hour, signal } = check
  const settings = await readSettings(pool, ALERT_SETTINGS, projectId)
  if (!settings.enabled || !(await claim(pool, check))) return

  const cells = await readCells(pool, projectId, hour)
  const read = historyReader(pool, projectId, hour, signal)
  const look = { ...settings, rates: WATCHED_RATES, hour, cells, read }
  const { opened, ongoing, passed } = await detect(look, await readOngoingCauses(prisma, projectId))
  if (opened.length + ongoing.length + passed.length === 0) return

  const explanations = await explainCauses(context, check, opened)

  await inBatchTransaction(pool, async (sql) => {
    if (!(await holdClaim(sql, check))) return
    for (const cause of [...ongoing, ...passed]) {
      await sql.query(
        'UPDATE "Incident" SET symptoms = $2::jsonb, "seenAt" = $3, ongoing = $4 WHERE id = $1',
        [cause.id, symptomsOf(cause), timeOf(cause.seen), ongoing.includes(cause)],
      )
    }
    for (const [index, cause] of opened.entries()) {
      const { rows } = await sql.query<{ id: number; projectId: number }>(
        `INSERT INTO "Incident" ("projectId", "openedAt", "seenAt", symptoms, explanation)
         VALUES ($1, $2, $2, $3::jsonb, $4::jsonb) RETURNING id, "projectId"`,
        [projectId, timeOf(hour), symptomsOf(cause), JSON.stringify(explanations[index])],
      )
      for (const incident of rows) await queueAnnouncement(sql, incident, context.clock.now())
    }
  })
  context.realtime.changed(projectId, 'incidents')
}
