import { isDeepStrictEqual } from 'node:util'
import { categoryInput, type CategoryInput, type Change } from '../../contract/taxonomy.js'
import type { Category } from '../../generated/prisma/client.js'
import { refuseOverwrite } from '../../platform/http/overwrite.js'
import { HttpProblem } from '../../platform/http/problem.js'
import { asRead } from './names.js'
import { STARTER_SETS } from './starter-sets.js'
import { readYaml, type ListedCategory } from './yaml.js'

export type Fields = Partial<CategoryInput & Pick<Category, 'archived' | 'mergedInto'>>

/** What a change does, in terms that can be counted, applied and undone alike. */
export interface Plan {
  updates: { category: Category; fields: Fields }[]
  creates: (CategoryInput & { archived?: boolean })[]
  /** Where the labels of the categories that are merged away go. */
  mergeTarget?: Category
  splitFrom?: Category
}

type Of<Kind extends Change['kind']> = Extract<Change, { kind: Kind }>

/** `categories` are the project's, without those that were merged away. */
export function planChange(change: Change, categories: Category[]): Plan {
  function find(id: string): Category {
    const found = categories.find((category) => category.id === id)
    if (found) return found
    throw new HttpProblem(
      404,
      'category_not_found',
      `There is no category ${id}. It may have been merged.`,
    )
  }

  switch (change.kind) {
    case 'edit':
      return planEdit(change, find(change.id))
    case 'archive':
    case 'restore':
      return {
        creates: [],
        updates: updateOf(find(change.id), { archived: change.kind === 'archive' }),
      }
    case 'merge': {
      const fields = { mergedInto: change.targetId }
      const updates = [...new Set(change.sourceIds)].map((id) => ({ category: find(id), fields }))
      return { creates: [], updates, mergeTarget: find(change.targetId) }
    }
    case 'split': {
      const splitFrom = find(change.id)
      const creates = change.parts.map((part) => ({
        ...part,
        severity: splitFrom.severity,
        examples: [],
      }))
      return { creates, updates: [], splitFrom }
    }
    case 'import':
      return planImport(readYaml(change.yaml), categories)
    case 'starter': {
      const listed = STARTER_SETS[change.set].map((names) => {
        const [name, definition] = names[change.language]
        return { name, definition }
      })
      // A team's own definition outranks the starter's, so all that can change is the archive.
      const { creates } = planImport(listed, categories)
      const names = listed.map(({ name }) => asRead(name))
      const known = categories.filter(({ name }) => names.includes(asRead(name)))
      return { creates, updates: known.flatMap((one) => updateOf(one, { archived: false })) }
    }
  }
}

function planEdit(
  { name, definition, severity, examples, was }: Of<'edit'>,
  category: Category,
): Plan {
  const fields = { name, definition, severity, examples }
  refuseOverwrite(was, category, fields)
  return { creates: [], updates: updateOf(category, fields) }
}

/** Matches by id, else by name. A category that the file leaves out stays as it is. */
function planImport(listed: ListedCategory[], categories: Category[]): Plan {
  const plan: Plan = { creates: [], updates: [] }
  const byId = new Set(listed.map(({ id }) => id))
  for (const { id, ...fields } of listed) {
    const category =
      categories.find((one) => one.id === id) ??
      categories.find((one) => !byId.has(one.id) && asRead(one.name) === asRead(fields.name))
    if (category) plan.updates.push(...updateOf(category, fields))
    else plan.creates.push({ ...categoryInput.parse(fields), archived: fields.archived })
  }
  return plan
}

function updateOf(category: Category, wanted: Fields): Plan['updates'] {
  const changed = Object.entries(wanted).filter(
    ([field, value]) =>
      value !== undefined && !isDeepStrictEqual(value, category[field as keyof Fields]),
  )
  return changed.length > 0 ? [{ category, fields: Object.fromEntries(changed) }] : []
}
