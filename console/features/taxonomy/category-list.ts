import { html, type TemplateResult } from 'lit'
import { repeat } from 'lit/directives/repeat.js'
import type { Category } from '../../../server/contract/taxonomy.js'
import { categoryCard } from './category-views.js'
import { keyAt } from './filing.js'
import { strings } from './strings.js'

interface CategoryList {
  categories: Category[]
  open: Category | undefined
  /** Whether filed notes also stay in the open category. */
  keeping: boolean
  hasSelection: boolean
  file: (target: Category) => Promise<void>
}

/** The categories that notes can be filed in, with the archived ones folded away below. */
export function categoryList(list: CategoryList): TemplateResult {
  const { categories, keeping, hasSelection, file } = list
  const mostNotes = Math.max(1, ...categories.map(({ labelCount }) => labelCount))
  const fromCategory = keeping ? strings.alsoFileHere : strings.moveHere
  const text = list.open ? fromCategory : strings.fileHere
  const card = (category: Category, index: number) => {
    const open = category.id === list.open?.id
    if (category.archived) return categoryCard({ category, open, mostNotes })
    const filing = open ? undefined : { text, offered: hasSelection, file: () => file(category) }
    return categoryCard({ category, open, mostNotes, filing, key: keyAt(index) })
  }
  const cards = (shown: Category[]) =>
    html`<ul class="stack">
      ${repeat(shown, ({ id }) => id, card)}
    </ul>`
  const archived = categories.filter((category) => category.archived)
  return html`${cards(categories.filter((category) => !category.archived))}
    <details ?hidden=${archived.length === 0} ?open=${list.open?.archived}>
      <summary class="muted">${strings.archived} · ${archived.length}</summary>
      ${cards(archived)}
    </details>`
}
