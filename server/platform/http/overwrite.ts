import { isDeepStrictEqual } from 'node:util'
import type { Was } from '../../contract/common.js'
import type { Models } from '../database/types.js'
import { HttpProblem } from './problem.js'

class EditConflict extends HttpProblem {
  constructor(private readonly current: Was) {
    const fields = Object.keys(current).join(', ')
    super(409, 'edit_conflict', `Someone else has changed ${fields} since you read it.`)
  }

  override toJSON() {
    return { ...super.toJSON(), current: this.current }
  }
}

/** The fields as a client would read them. */
function fieldsOf(thing: object | null): Map<string, unknown> {
  return new Map(Object.entries(JSON.parse(JSON.stringify(thing ?? {}))))
}

/**
 * Refuses an edit when a field no longer holds what its editor started from, unless it already holds
 * what is `wanted`. Read `stored` under a lock that lasts until the edit is written.
 */
export function refuseOverwrite(was: Was | undefined, stored: object | null, wanted = {}): void {
  if (!was) return
  const [storedFields, wantedFields] = [fieldsOf(stored), fieldsOf(wanted)]
  const conflicts = Object.entries(was).flatMap(([field, seen]) => {
    const current = storedFields.get(field) ?? null
    const harmless = [seen, wantedFields.get(field)].some((one) => isDeepStrictEqual(one, current))
    return harmless ? [] : [[field, current] as const]
  })
  if (conflicts.length > 0) throw new EditConflict(Object.fromEntries(conflicts))
}

/** Makes a project's edits of one kind take turns, until the transaction ends. */
export async function lockEdits(tx: Models, kind: string, projectId: number): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${kind}), ${projectId}::int)`
}
