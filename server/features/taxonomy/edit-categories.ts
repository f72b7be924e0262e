import type { Category, CategoryInput } from '../../contract/taxonomy.js'
import type { Models } from '../../platform/database/types.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { countUses } from '../labels/index.js'
import { requireSoundNames } from './names.js'

export async function createCategory(
  tx: Models,
  projectId: number,
  input: CategoryInput,
  createdAt: Date,
): Promise<Category> {
  const { id } = await tx.category.create({ data: { projectId, ...input, createdAt } })
  await requireSoundNames(tx, projectId)
  return { id, ...input, archived: false, labelCount: 0, unsortedCount: 0 }
}

export async function deleteCategory(tx: Models, projectId: number, id: string): Promise<void> {
  const found = await tx.category.findFirst({ where: { id, projectId, mergedInto: null } })
  if (!found) throw new HttpProblem(404, 'category_not_found', `There is no category ${id}.`)
  const { settled, unsettled } = await countUses(tx, projectId, id)
  if (settled > 0) {
    const detail = `"${found.name}" still has notes filed under it (${settled}). Take them out first.`
    throw new HttpProblem(409, 'category_in_use', detail)
  }
  if (unsettled > 0) {
    const detail = `"${found.name}" is on labels that are not settled yet (${unsettled}). Archive it instead.`
    throw new HttpProblem(409, 'category_in_use', detail)
  }
  if (await tx.category.findFirst({ where: { projectId, mergedInto: id } })) {
    const detail = `Other categories were merged into "${found.name}". Archive it instead.`
    throw new HttpProblem(409, 'category_in_use', detail)
  }
  await tx.category.delete({ where: { id } })
}
