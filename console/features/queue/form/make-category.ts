import type { Category, CategoryList } from '../../../../server/contract/taxonomy.js'
import { api, ApiError } from '../../../platform/api.js'

const asRead = (name: string) => name.normalize('NFKC').toLowerCase().replaceAll(/\s+/g, ' ')

/** Makes a category, or finds the one that a colleague or an earlier try has made meanwhile. */
export async function makeCategory(name: string): Promise<Category> {
  try {
    return await api.post<Category>('/api/v1/categories', { name })
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'category_exists')) throw error
    const { categories } = await api.get<CategoryList>('/api/v1/categories')
    const found = categories.find((other) => asRead(other.name) === asRead(name))
    if (!found) throw error
    return found
  }
}
