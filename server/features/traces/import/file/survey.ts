import type { ImportLayout } from '../../../../contract/import.js'
import { COLUMNS_NEEDED, headerNamed, type Column, type ColumnChoices } from './columns.js'
import { dateOrderFinder } from './date-order.js'
import { groupKey } from './groups.js'
import type { Read } from './read-rows.js'
import { FileError, type Warning } from './source.js'
import { isOdd, readVote, scaleFinder } from './votes.js'

const MOST_COLUMNS = 200
const MOST_WARNINGS_LISTED = 1000
const MAY_HOLD_STARS = /rating|评分|满意度/i

/** A first reading, for what only the whole file can tell. A preview may stop after `enough` rows. */
export async function survey(rows: AsyncIterable<Read>, enough = Infinity) {
  const groupSizes = new Map<string, number>()
  const columns = new Map<string, Column>()
  const dates = dateOrderFinder()
  const scale = scaleFinder()
  const warnings = warningList()
  let layout: ImportLayout | undefined
  let product: string | undefined
  let count = 0
  let firstVote: Pick<Warning, 'line' | 'sheet'> | undefined
  for await (const read of rows) {
    count += 1
    if (count > enough && !dates.isOpen()) break
    if ('warning' in read) warnings.add(read)
    for (const column of ('columns' in read && read.columns) || []) {
      const isNew = !columns.has(column.header) && columns.size < MOST_COLUMNS
      if (isNew || ('row' in read && column.readAs)) columns.set(column.header, column)
    }
    if (!('row' in read)) continue
    layout ??= read.layout
    product ??= read.product?.name
    const key = groupKey(read)
    if (key) groupSizes.set(key, (groupSizes.get(key) ?? 0) + 1)
    const { line, sheet, cells } = read.row
    dates.see(cells.time)
    scale.see(cells.thumbs)
    if (cells.thumbs) firstVote ??= { line, sheet }
    const vote = readVote(cells, 'binary')
    if (!isOdd(vote)) continue
    const warning = `the thumbs value "${vote.odd.slice(0, 60)}" is neither up nor down, and is kept as a comment`
    warnings.add({ line, sheet, warning }, !isOdd(readVote(cells, 'rating')))
  }
  const header = [...columns.values()].find(({ readAs }) => readAs === 'thumbs')?.header ?? ''
  if (firstVote && !product && scale.hasOnlyOnes() && MAY_HOLD_STARS.test(header)) {
    const warning = `every number in "${header}" is 1, which is read as thumbs up. If it means one star, read the column as a score`
    warnings.add({ ...firstVote, warning })
  }
  const thumbsScale = scale.scale()
  return {
    layout,
    product,
    columns: [...columns.values()],
    groupSizes,
    thumbsScale,
    foundDateOrder: dates.order(),
    ...warnings.result(thumbsScale === 'rating'),
  }
}

/** Only the end of a column tells whether its numbers were odd votes or ratings. */
function warningList() {
  const certain = { listed: [] as Warning[], count: 0 }
  const numbers = { listed: [] as Warning[], count: 0 }
  return {
    add(warning: Warning, isNumber = false) {
      const list = isNumber ? numbers : certain
      list.count += 1
      if (list.listed.length < MOST_WARNINGS_LISTED) list.listed.push(warning)
    },
    result(areRatings: boolean) {
      const lists = areRatings ? [certain] : [certain, numbers]
      return {
        warnings: lists.flatMap(({ listed }) => listed).sort((one, other) => one.line - other.line),
        warningCount: lists.reduce((sum, { count }) => sum + count, 0),
      }
    },
  }
}

/** Refuses a file whose columns make no layout, and choices that do not fit it. */
export function checkColumns(
  { layout, columns }: { layout?: ImportLayout; columns: Column[] },
  choices: ColumnChoices = {},
): void {
  if (columns.length === 0) return
  const headers = columns.map(({ header }) => header)
  const listed = `The columns are: ${headers.join(', ').slice(0, 300)}.`
  const chosen = new Set<string>()
  for (const [name, meaning] of Object.entries(choices)) {
    if (headerNamed(name, headers) === undefined) {
      throw new FileError('broken', `No column is named ${name}. ${listed}`)
    }
    if (!meaning || ['segment', 'score', 'outcome'].includes(meaning)) continue
    if (chosen.has(meaning)) throw new FileError('broken', `Only one column can be the ${meaning}.`)
    chosen.add(meaning)
  }
  if (!layout) throw new FileError('columns', `${COLUMNS_NEEDED}. ${listed}`, undefined, columns)
}
