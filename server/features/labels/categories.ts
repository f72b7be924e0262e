import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'

/** For each id that a category of the project has or had, the category that it means now. */
export type Taxonomy = Map<string, { id: string; name: string; archived: boolean }>

/** No change to the taxonomy can then happen until the transaction ends. */
export async function holdTaxonomy(tx: Models, projectId: number): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(hashtext('taxonomy'), ${projectId}::int)`
}

export async function readTaxonomy(models: Models, projectId: number): Promise<Taxonomy> {
  const rows = await models.category.findMany({
    where: { projectId },
    select: { id: true, name: true, archived: true, mergedInto: true },
  })
  const byId = new Map(rows.map((row) => [row.id, row]))
  const taxonomy: Taxonomy = new Map()
  for (const row of rows) {
    let survivor: typeof row | undefined = row
    while (survivor?.mergedInto) survivor = byId.get(survivor.mergedInto)
    if (survivor) taxonomy.set(row.id, survivor)
  }
  return taxonomy
}

/** The categories that these ids mean now, sorted. One that was deleted is left out. */
export function survivorsOf(taxonomy: Taxonomy, ids: string[]): string[] {
  return [...new Set(ids.flatMap((id) => taxonomy.get(id.toLowerCase())?.id ?? []))].toSorted()
}

export function requireCategories(taxonomy: Taxonomy, ids: string[]): void {
  const unknown = ids.find((id) => !taxonomy.has(id.toLowerCase()))
  if (unknown) throw new HttpProblem(422, 'unknown_category', `No category has the id ${unknown}`)
}

/** These categories' ids, with those of all that were merged into them. */
export function idsMeaning(taxonomy: Taxonomy, survivorIds: string[]): string[] {
  return [...taxonomy].filter(([, { id }]) => survivorIds.includes(id)).map(([id]) => id)
}
