import type { RetiredCategories } from '../../../contract/retired-categories.js'
import type { Models } from '../../../platform/database/types.js'
import { readTaxonomy } from '../../labels/index.js'

export async function listRetired(models: Models, projectId: number): Promise<RetiredCategories> {
  const taxonomy = await readTaxonomy(models, projectId)
  const retired = await models.category.findMany({
    where: { projectId, OR: [{ archived: true }, { mergedInto: { not: null } }] },
  })
  return {
    categories: retired.map(({ id, name, mergedInto }) => ({
      id,
      name,
      survivor: mergedInto && (taxonomy.get(id)?.name ?? null),
    })),
  }
}
